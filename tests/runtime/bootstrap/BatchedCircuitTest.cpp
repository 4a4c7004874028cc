#include "runtime/bootstrap/batched-circuit/BatchedCircuitScheme.h"
#include "runtime/bootstrap/batched/BatchedScheme.h"
#include "runtime/bootstrap/classic/ClassicScheme.h"
#include "tests/runtime/bootstrap/BareVariance.h"
#include "tests/runtime/bootstrap/Conformance.h"

namespace luthier::test {
namespace {

/// In the order of the family.
enum Plan { oneFilter, twoFilters, fourFilters, sevenFilters };

BareVariance<BatchedCircuitScheme> bare(std::size_t plan) {
  const Family family = batchedCircuitFamily();
  const auto &scheme = dynamic_cast<const BatchedCircuitScheme &>(*family[plan]);
  const auto &rotation = dynamic_cast<const BatchedScheme &>(*scheme.rotation);
  return {std::make_unique<BatchedScheme>(rotation.parameters), scheme.selectors};
}

constexpr double slack = 1.6;
/// The first level's noise is stated for the worst table, and is all that one input has.
constexpr double oneInputSlack = 5;

// A batch takes the same time however few rows it has, so each plan runs a different shape.

TEST(BatchedCircuit, OneInputAndSixteenToEightBitsWithARowInTwoBatches) {
  const auto scheme = bare(oneFilter);
  Conformance conformance(scheme, 41);
  conformance.checkStage(600, oneInputSlack);
  conformance.checkWideLookup({16, 16, 16, 16}, 2, 200, slack);
}

TEST(BatchedCircuit, TwelveToTwelveBits) {
  Conformance(bare(twoFilters), 42).checkWideLookup({16, 16, 16}, 3, 290, slack);
}

TEST(BatchedCircuit, EightToEightBits) {
  Conformance(bare(fourFilters), 43).checkWideLookup({16, 16}, 2, 512, slack);
}

TEST(BatchedCircuit, NarrowInputsOfAnySize) {
  Conformance(bare(sevenFilters), 44).checkWideLookup({3, 7, 1, 2, 11}, 8, 400, slack);
}

TEST(BatchedCircuit, TheTreeRunsOnAnyRotatorAndTakesAnyNumberOfOutputs) {
  const BareVariance<BatchedCircuitScheme> scheme(
      std::make_unique<ClassicScheme>(treeDigitBits,
                                      BlindRotationParameters{standardDense, ringShape, {12, 3}}),
      SelectorParameters{{6, 3}});
  Conformance conformance(scheme, 46);
  // These fill three ciphertexts, which are stated as if they held the same tables.
  conformance.checkWideLookup({4, 16, 8}, 300, 3, 5 * slack);
  conformance.checkWideLookup(std::vector<unsigned>(16, 2), 1, 4, 1e3);
}

TEST(BatchedCircuit, AByteOfOutputIsQuietAndItsInputsMayBeNoisy) {
  const Tables byte{{16, 16}, std::vector(2, std::vector<int>(256))};
  for (const auto &scheme : batchedCircuitFamily()) {
    EXPECT_GT(scheme->maxInputVariance(), 3 * 0x1p-24);
    EXPECT_LT(varianceOf(scheme->lookupNoise(byte).front()), 0.1 * 0x1p-24) << scheme->name();
  }
}

} // namespace
} // namespace luthier::test
