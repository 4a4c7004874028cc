#include "tools/luthier/StoredArguments.h"

#include "runtime/files/SecretKeyFile.h"
#include "runtime/files/Wording.h"

#include <algorithm>
#include <charconv>

namespace luthier::driver {
namespace {

std::size_t findColumn(std::span<const OfferedColumn> offered, const std::string &nameOrNumber) {
  const auto namesakes = std::ranges::count(offered, nameOrNumber, &OfferedColumn::name);
  if (namesakes == 1)
    return std::ranges::find(offered, nameOrNumber, &OfferedColumn::name) - offered.begin();
  std::size_t number = 0;
  const char *end = nameOrNumber.data() + nameOrNumber.size();
  if (std::from_chars(nameOrNumber.data(), end, number).ptr != end || number == 0 ||
      number > offered.size())
    throw Error("--column: {} stored column is named {}; give a name or a number from 1 to {}",
                namesakes == 0 ? "no" : "more than one", quote(nameOrNumber), offered.size());
  return number - 1;
}

ChosenColumns parseChoices(std::span<const std::string> choices, std::span<const Heading> arguments,
                           std::span<const OfferedColumn> offered) {
  ChosenColumns chosen;
  for (const std::string &choice : choices) {
    const std::size_t sign = choice.find('=');
    if (sign == std::string::npos)
      throw Error("--column takes ARGUMENT=COLUMN, not {}", quote(choice));
    const std::string name = choice.substr(0, sign);
    const auto argument = std::ranges::find(arguments, name, &Heading::name);
    if (argument == arguments.end())
      throw Error("--column: the program has no argument named {}", quote(name));
    const std::size_t column = findColumn(offered, choice.substr(sign + 1));
    if (!chosen.emplace(argument - arguments.begin(), column).second)
      throw Error("--column: the argument {} is given twice", quote(name));
  }
  return chosen;
}

} // namespace

StoredArguments::StoredArguments(std::span<const Path> paths, std::span<const Heading> arguments,
                                 std::span<const std::string> choices, const EvalKeyFile &keys) {
  for (const Path &path : paths)
    open(path, keys);
  matched = {.key = keys.identity(), .rows = files.front().layout().rows};
  for (const std::size_t column : match(arguments, choices)) {
    const Heading &argument = arguments[sources.size()];
    const Source &source = sources.emplace_back(offeredSources[column]);
    const CiphertextFile &file = files[source.file];
    const Heading &stored = file.layout().headings[source.column];
    if (stored.width != argument.width)
      throw Error("column {} of {} has the wrong type: it is {}-bit, and the argument {} is {}-bit",
                  quote(stored.name), file.name(), stored.width, quote(argument.name),
                  argument.width);
    matched.headings.push_back(stored);
    matched.formats.push_back(file.layout().formats[source.column]);
  }
  for (const CiphertextFile &file : files)
    file.verify();
}

void StoredArguments::open(const Path &path, const EvalKeyFile &keys) {
  const CiphertextFile &file = files.emplace_back(path);
  const CiphertextLayout &layout = file.layout();
  requireSameKey(file.name(), layout.key, keys.name(), keys.identity());
  if (layout.rows != files.front().layout().rows)
    throw Error("{} has {}, but {} has {}; inputs are joined side by side", file.name(),
                countOf(layout.rows, "row"), files.front().name(), files.front().layout().rows);
  for (std::size_t column = 0; column < layout.headings.size(); ++column) {
    offered.push_back({layout.headings[column].name, layout.headings[column].isNamed});
    offeredSources.push_back({files.size() - 1, column});
  }
}

std::vector<std::size_t> StoredArguments::match(std::span<const Heading> arguments,
                                                std::span<const std::string> choices) const {
  const ChosenColumns chosen = parseChoices(choices, arguments, offered);
  try {
    return matchColumns(arguments, offered, chosen);
  } catch (const Error &refusal) {
    std::string names;
    for (const CiphertextFile &file : files)
      names += (names.empty() ? "" : ", ") + file.name();
    throw Error("{}: {}; --column ARGUMENT=COLUMN chooses a column", names, refusal.what());
  }
}

EncryptedColumns StoredArguments::read(std::uint64_t chunk) const {
  EncryptedColumns columns;
  for (const Source &source : sources)
    columns.push_back(files[source.file].read(chunk, source.column));
  return columns;
}

} // namespace luthier::driver
