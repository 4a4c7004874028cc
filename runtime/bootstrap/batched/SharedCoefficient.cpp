#include "runtime/bootstrap/batched/SharedCoefficient.h"

#include "runtime/support/Error.h"

namespace luthier {

Tables lookUpApart(const std::vector<std::vector<int>> &tables) {
  std::size_t size = 1;
  for (const std::vector<int> &table : tables)
    size *= table.size();
  if (size == 0)
    throw Error("a message's table is empty");
  Tables result{{static_cast<unsigned>(size)}, {}};
  std::size_t weight = size;
  for (const std::vector<int> &table : tables) {
    weight /= table.size();
    std::vector<int> &output = result.outputs.emplace_back(size);
    for (std::size_t shared = 0; shared < size; ++shared)
      output[shared] = table[shared / weight % table.size()];
  }
  return result;
}

Tables lookUpTogether(const std::vector<std::vector<int>> &tables) {
  const Tables apart = lookUpApart(tables);
  std::vector<int> together(apart.inputSizes.front());
  for (std::size_t message = 0; message < tables.size(); ++message) {
    const auto radix = static_cast<int>(tables[message].size());
    for (std::size_t shared = 0; shared < together.size(); ++shared) {
      const int result = apart.outputs[message][shared];
      if (result < 0 || result >= radix)
        throw Error("the result {} does not fit a message of {} values", result, radix);
      together[shared] = together[shared] * radix + result;
    }
  }
  return {apart.inputSizes, {together}};
}

} // namespace luthier
