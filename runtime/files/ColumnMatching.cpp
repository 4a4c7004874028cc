#include "runtime/files/ColumnMatching.h"

#include "runtime/files/Wording.h"
#include "runtime/support/Error.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace luthier {
namespace {

std::string asWritten(const std::string &name) { return name; }

std::string loosely(const std::string &name) {
  std::string folded;
  for (const unsigned char letter : name)
    if (letter != ' ' && letter != '_' && letter != '-')
      folded += static_cast<char>(std::tolower(letter));
  return folded;
}

class Matcher {
public:
  Matcher(std::span<const Heading> arguments, std::span<const OfferedColumn> offered)
      : arguments(arguments), offered(offered), sources(arguments.size()), isTaken(offered.size()) {
  }

  void take(std::size_t argument, std::size_t column) {
    sources[argument] = column;
    isTaken[column] = true;
  }

  void matchNames(std::string (*spell)(const std::string &), bool mayShareColumns) {
    std::multimap<std::string, std::size_t> columns;
    for (std::size_t column = 0; column < offered.size(); ++column)
      if (mayShareColumns || !isTaken[column])
        columns.emplace(spell(offered[column].name), column);
    for (const std::size_t argument : unmatchedArguments()) {
      const auto [first, last] = columns.equal_range(spell(arguments[argument].name));
      if (!arguments[argument].isNamed || first == last)
        continue;
      if (const auto second = std::next(first); second != last)
        throw Error("columns {} and {} are both named {}", first->second + 1, second->second + 1,
                    quote(arguments[argument].name));
      if (mayShareColumns || !isTaken[first->second])
        take(argument, first->second);
    }
  }

  void matchPositions() {
    const std::vector<std::size_t> waiting = unmatchedArguments();
    std::vector<std::size_t> left;
    for (std::size_t column = 0; column < offered.size(); ++column)
      if (!isTaken[column])
        left.push_back(column);

    const bool countsAgree = waiting.size() == left.size();
    const bool hasNames = std::ranges::any_of(offered, &OfferedColumn::isNamed);
    for (std::size_t index = 0; index < waiting.size(); ++index)
      if (const Heading &argument = arguments[waiting[index]];
          argument.isNamed && (countsAgree ? offered[left[index]].isNamed : hasNames))
        throw Error("no column is named {}; there {} {}", quote(argument.name),
                    offered.size() == 1 ? "is only" : "are", offeredNames());
    if (!waiting.empty() && !countsAgree)
      throw Error("the program takes {} by position, but there {} {}{}",
                  countOf(waiting.size(), "column"), left.size() == 1 ? "is" : "are", left.size(),
                  left.size() == offered.size() ? "" : " besides those that it names");
    for (std::size_t index = 0; index < waiting.size(); ++index)
      take(waiting[index], left[index]);
  }

  std::vector<std::size_t> result() const {
    std::vector<std::size_t> columns;
    for (const std::optional<std::size_t> &source : sources)
      columns.push_back(source.value());
    return columns;
  }

private:
  std::vector<std::size_t> unmatchedArguments() const {
    std::vector<std::size_t> unmatched;
    for (std::size_t argument = 0; argument < arguments.size(); ++argument)
      if (!sources[argument])
        unmatched.push_back(argument);
    return unmatched;
  }

  std::string offeredNames() const {
    std::vector<std::string> names;
    for (const OfferedColumn &column : offered)
      names.push_back(column.name);
    return quoteList(names);
  }

  std::span<const Heading> arguments;
  std::span<const OfferedColumn> offered;
  std::vector<std::optional<std::size_t>> sources;
  std::vector<bool> isTaken;
};

} // namespace

std::vector<std::size_t> matchColumns(std::span<const Heading> arguments,
                                      std::span<const OfferedColumn> offered,
                                      const ChosenColumns &chosen) {
  Matcher matcher(arguments, offered);
  for (const auto &[argument, column] : chosen)
    matcher.take(argument, column);
  matcher.matchNames(asWritten, /*mayShareColumns=*/true);
  matcher.matchNames(loosely, /*mayShareColumns=*/false);
  matcher.matchPositions();
  return matcher.result();
}

} // namespace luthier
