// The instructions that are expanded into others, against their definitions.
#include "tests/compiler/support/Exactness.h"
#include "tests/compiler/support/ModelScheme.h"
#include "tests/compiler/support/Source.h"

namespace luthier::test {
namespace {

using Value = Source::Value;

const std::vector<std::string> partial = {"divu", "divs", "remu", "rems", "shl",
                                          "shru", "shrs", "rotl", "rotr"};

Program everyInstructionOn(Source &source, const Value &a, const Value &b) {
  std::vector<Value> results;
  for (const std::string &op : partial)
    results.push_back(source.apply(op, {a, b}));
  for (const char *op : {"abs", "popcount", "ctlz", "cttz"})
    results.push_back(source.apply(op, {a}));
  return source.finish(results);
}

TEST(Expansion, DefinesWhatArithDoesNot) {
  Source source;
  const Value a = source.argument(8), b = source.argument(8);
  const Columns expected = {{255, 0}, {255, 128}, {200, 128}, {200, 0}, {200, 0},
                            {200, 0}, {200, 255}, {200, 64},  {200, 1}, {56, 128},
                            {3, 1},   {0, 0},     {3, 7}};
  EXPECT_EQ(everyInstructionOn(source, a, b).evaluate(Columns{{200, 128}, {0, 255}}, 2), expected);
}

TEST(Expansion, IsExactOnSecrets) {
  for (const unsigned width : {1, 3, 5, 8, 11, 32}) {
    Source source;
    const Value a = source.argument(width), b = source.argument(width);
    EXPECT_TRUE(isExact(everyInstructionOn(source, a, b), typicalScheme())) << width;
  }
}

TEST(Expansion, IsExactOnExtendedOperands) {
  for (const auto &[first, second] : {std::pair(9, 3), std::pair(3, 9), std::pair(6, 5)})
    for (const char *extension : {"extu", "exts"}) {
      Source source;
      const Value a = source.cast(extension, source.argument(first), 16);
      const Value b = source.cast(extension, source.argument(second), 16);
      EXPECT_TRUE(isExact(everyInstructionOn(source, a, b), typicalScheme())) << extension << first;
    }
}

TEST(Expansion, IsExactWithAConstantOnEitherSide) {
  for (const unsigned width : {12, 64}) {
    Source source;
    const Value a = source.argument(width);
    std::vector<Value> results;
    for (const int constant : {0, 7, 16, -10})
      for (const char *op : {"divu", "divs", "remu", "rems"})
        results.push_back(source.apply(op, {a, source.constant(constant, width)}));
    for (const char *op : {"shl", "shrs", "rotr"})
      results.push_back(source.apply(op, {source.constant(-77, width), a}));
    EXPECT_TRUE(isExact(source.finish(results), typicalScheme())) << width;
  }
}

TEST(Expansion, KeepsBytesCheap) {
  for (const auto &[op, limit] : {std::pair("divu", 46), {"shl", 10}, {"shru", 16}, {"rotl", 12}}) {
    Source source;
    const Value a = source.argument(8), b = source.argument(8);
    const Plan plan =
        source.finish({source.apply(op, {a, b})}).plan(typicalScheme(), chunkRows, false);
    EXPECT_LE(rotationsOf(plan), limit) << op;
  }
}

} // namespace
} // namespace luthier::test
