#include "runtime/files/ColumnMatching.h"
#include "tests/files/Scratch.h"

namespace luthier {
namespace {

using testing::ElementsAre;
using Names = std::vector<std::string>;

/// An empty name stands for an unnamed argument or column.
std::vector<std::size_t> match(const Names &wanted, const Names &present,
                               const ChosenColumns &chosen = {}) {
  std::vector<Heading> arguments;
  for (const std::string &name : wanted)
    arguments.push_back({name.empty() ? "arg" : name, !name.empty(), 8, false});
  std::vector<OfferedColumn> offered;
  for (const std::string &name : present)
    offered.push_back({name.empty() ? "result" : name, !name.empty()});
  return matchColumns(arguments, offered, chosen);
}

TEST(ColumnMatching, NamesMatchInAnyOrderAmongOthers) {
  EXPECT_THAT(match({"a", "b"}, {"x", "b", "a"}), ElementsAre(2, 1));
  EXPECT_THAT(match({"unit_price"}, {"id", "Unit Price"}), ElementsAre(1));
}

TEST(ColumnMatching, ExactNamesComeFirst) {
  EXPECT_THAT(match({"a", "A"}, {"A", "a"}), ElementsAre(1, 0));
  EXPECT_REFUSED(match({"a", "A"}, {"a", "b"}), "no column is named 'A'");
}

TEST(ColumnMatching, PositionsServeWhereEitherSideHasNoNames) {
  EXPECT_THAT(match({"", ""}, {"b", "a"}), ElementsAre(0, 1));
  EXPECT_THAT(match({"a", "b"}, {"", ""}), ElementsAre(0, 1));
  EXPECT_THAT(match({"", "age"}, {"age", ""}), ElementsAre(1, 0));
  EXPECT_THAT(match({"score", "age"}, {"age", ""}), ElementsAre(1, 0));
}

TEST(ColumnMatching, NeverGuesses) {
  EXPECT_REFUSED(match({"a", "b"}, {"a", "c"}), "no column is named 'b'; there are 'a', 'c'");
  EXPECT_REFUSED(match({"agee"}, {"age", ""}), "no column is named 'agee'");
  EXPECT_REFUSED(match({"a"}, {"a", "b", "a"}), "columns 1 and 3 are both named 'a'");
  EXPECT_REFUSED(match({""}, {"a", "b"}), "takes 1 column by position, but there are 2");
  EXPECT_REFUSED(match({"a", "b"}, {""}), "takes 2 columns by position, but there is 1");
}

TEST(ColumnMatching, ChoicesOverrideNames) {
  EXPECT_THAT(match({"a", "b"}, {"a", "b", "a"}, {{0, 2}}), ElementsAre(2, 1));
  EXPECT_THAT(match({""}, {"a", "b"}, {{0, 1}}), ElementsAre(1));
}

} // namespace
} // namespace luthier
