#include "runtime/engine/Reduction.h"

#include <utility>

namespace luthier {

void Reduction::push(std::size_t index, std::vector<Digits> columns, std::size_t rows) {
  Level &level = levels.at(index);
  level.chunks.push_back(std::move(columns));
  level.rows += rows;
  if (level.rows == mergeFanIn * chunkRows)
    fold(index);
}

void Reduction::fold(std::size_t index) {
  const Level level = std::exchange(levels[index], {levels[index].merge});
  const std::size_t count = (level.rows + mergeFanIn - 1) / mergeFanIn;
  std::vector<Digits> arguments;
  for (std::size_t operand = 0; operand < mergeFanIn; ++operand)
    for (std::size_t column = 0; column < level.chunks.front().size(); ++column) {
      // The last merge takes rows from the one before it too, and those may be narrower.
      const Glwe zero(ringShape);
      Digits &digits = arguments.emplace_back();
      while (digits.size() < level.merge->code.arguments.at(column).fields.size()) {
        std::vector<const Glwe *> chunks;
        for (const std::vector<Digits> &chunk : level.chunks)
          chunks.push_back(digits.size() < chunk[column].size() ? &chunk[column][digits.size()]
                                                                : &zero);
        digits.push_back(mover.slice(chunks, level.rows, operand * count, count));
      }
    }
  push(std::min(index + 1, levels.size() - 1),
       level.merge->run(std::move(arguments), count, ignoreProgress), count);
}

std::vector<Digits> Reduction::finish() {
  const auto hasRows = [](const Level &level) { return level.rows != 0; };
  while (true) {
    const auto lowest = std::ranges::find_if(levels, hasRows);
    if (lowest == levels.end())
      return {};
    if (lowest->rows == 1 && std::ranges::count_if(levels, hasRows) == 1)
      return std::move(lowest->chunks.front());
    fold(lowest - levels.begin());
  }
}

} // namespace luthier
