// Rotations are the running time, so these counts are the compiler's promises about speed.
#include "runtime/bootstrap/Registry.h"
#include "tests/compiler/support/Exactness.h"
#include "tests/compiler/support/ModelScheme.h"
#include "tests/compiler/support/Source.h"

#include <algorithm>

namespace luthier::test {
namespace {

using Value = Source::Value;

std::size_t rotations(const Source &source, const Value &result,
                      const Scheme &scheme = typicalScheme()) {
  return rotationsOf(source.finish({result}).plan(scheme, chunkRows, /*withObject=*/false));
}

/// `ops` in turn on an 8-bit value, each with a fresh secret operand.
std::size_t chainRotations(const std::vector<std::string> &ops, int rounds,
                           const Scheme &scheme = typicalScheme()) {
  std::mt19937 random(1);
  Source source;
  Value value = source.argument(8);
  for (int round = 0; round < rounds; ++round)
    for (const std::string &op : ops)
      value = op == "lut" ? source.randomTable({value}, 8, random)
                          : source.apply(op, {value, source.argument(8)});
  return rotations(source, value, scheme);
}

/// The registered schemes that the targets are stated for.
std::vector<const Scheme *> nibbleSchemes() {
  std::vector<const Scheme *> schemes;
  std::ranges::copy_if(allSchemes(), std::back_inserter(schemes), [](const Scheme *scheme) {
    return scheme->digitBits() == 4 && scheme->tableBits() == 4;
  });
  EXPECT_FALSE(schemes.empty());
  return schemes;
}

/// Others trade noise budget for small keys, and pay for it in refreshes.
const Scheme &fastestScheme() {
  return *std::ranges::min(nibbleSchemes(), {}, [](const Scheme *scheme) {
    return scheme->cost({{{{2}, {{0, 1}}}}}, chunkRows).seconds;
  });
}

std::size_t rotationsWithConstant(const std::string &op, int constant) {
  Source source;
  const Value result = source.apply(op, {source.argument(8), source.constant(constant, 8)});
  return rotations(source, result);
}

TEST(Rotations, AStepOfTheLookupChainIsOne) {
  constexpr std::size_t depth = 100;
  std::mt19937 random(1);
  Source source;
  Value x = source.argument(3);
  for (std::size_t step = 0; step < depth; ++step) {
    const Value y = source.cast("extu", source.argument(3), 4);
    x = source.randomTable({source.apply("add", {source.cast("extu", x, 4), y})}, 3, random);
  }
  for (const Scheme *scheme : nibbleSchemes())
    EXPECT_EQ(rotations(source, x, *scheme), depth) << scheme->name();
  EXPECT_TRUE(isExact(source.finish({x}), typicalScheme()));
}

TEST(Rotations, OfOneInstruction) {
  const std::pair<const char *, std::size_t> counts[] = {
      {"add", 2},      {"sub", 2},  {"and", 4},  {"xor", 4}, {"cmp ult,", 2}, {"cmp eq,", 3},
      {"cmp slt,", 3}, {"maxu", 4}, {"mins", 5}, {"lut", 3}, {"mul", 8}};
  for (auto [op, count] : counts)
    EXPECT_EQ(chainRotations({op}, 1), count) << op;
}

TEST(Rotations, OfThreeRoundsOfTwoInstructions) {
  EXPECT_EQ(chainRotations({"and", "or"}, 3), 24);
  EXPECT_EQ(chainRotations({"lut", "add"}, 3), 15);
  EXPECT_EQ(chainRotations({"maxu", "add"}, 3), 19);
  EXPECT_EQ(chainRotations({"mul", "add"}, 3), 27);
}

TEST(Rotations, AdditionsShareTheirCarries) { EXPECT_EQ(chainRotations({"add"}, 3), 3); }

TEST(Rotations, OfLongChainsUnderTheFastestScheme) {
  constexpr int rounds = 60;
  const std::pair<std::vector<std::string>, std::size_t> limitsPerRound[] = {
      {{"add"}, 2},        {{"add", "sub"}, 4},  {{"xor"}, 4},
      {{"maxu"}, 5},       {{"mul"}, 10},        {{"xor", "add"}, 8},
      {{"lut", "add"}, 7}, {{"maxu", "add"}, 8}, {{"mul", "add"}, 12}};
  for (const auto &[ops, limit] : limitsPerRound)
    EXPECT_LE(chainRotations(ops, rounds, fastestScheme()), rounds * limit) << ops.front();
}

TEST(Rotations, AChainOnOneValueIsOneTable) { EXPECT_EQ(chainRotations({"lut"}, 10), 3); }

TEST(Rotations, AConstantOperandIsCheaper) {
  EXPECT_EQ(rotationsWithConstant("and", 0x3f), 0);
  EXPECT_EQ(rotationsWithConstant("xor", 0x5a), 2);
  EXPECT_EQ(rotationsWithConstant("add", 0x50), 1);
  EXPECT_EQ(rotationsWithConstant("mul", 16), 0);
  EXPECT_EQ(rotationsWithConstant("mul", 27), 3);
  EXPECT_EQ(rotationsWithConstant("maxu", 100), 3);
  EXPECT_EQ(rotationsWithConstant("cmp ult,", 128), 1);
}

TEST(Rotations, ASumThatCannotCarryIsFree) {
  Source source;
  Value count = source.constant(0, 8);
  for (int bit = 0; bit < 15; ++bit)
    count = source.apply("add", {count, source.cast("extu", source.argument(1), 8)});
  EXPECT_EQ(rotations(source, count), 0);
}

} // namespace
} // namespace luthier::test
