#include "runtime/bootstrap/batched/BatchedScheme.h"
#include "runtime/bootstrap/batched/SparseSecret.h"
#include "tests/runtime/bootstrap/Conformance.h"

namespace luthier::test {
namespace {

const BatchedParameters &defaults() {
  static const Family family = batchedFamily();
  return dynamic_cast<const BatchedScheme &>(*family.front()).parameters;
}

/// Six jobs of this many rows fill one batch.
constexpr std::size_t rowsOfOneBatch = 341;

class RegisteredBatched : public testing::TestWithParam<std::size_t> {};

TEST_P(RegisteredBatched, ConformsAtRealSize) {
  const Family family = batchedFamily();
  Conformance(*family[GetParam()], 11).checkStage(rowsOfOneBatch, 1.6);
}

INSTANTIATE_TEST_SUITE_P(ShiftPlans, RegisteredBatched,
                         testing::Range(std::size_t{0}, batchedFamily().size()));

LUTHIER_ON_EACH_TARGET(BatchedOnTarget);

TEST_P(BatchedOnTarget, ConformsAtRealSize) {
  Conformance(BatchedScheme(defaults()), 12).checkStage(rowsOfOneBatch, 1.6);
}

TEST(Batched, FullChunksSingleRowsAndLookupsThatStraddleBatches) {
  const BatchedScheme scheme(defaults());
  Conformance conformance(scheme, 13);
  for (const std::size_t rows : {2048, 1, 777})
    conformance.checkStage(rows, rows == 1 ? 1e3 : 1.6);
}

TEST(Batched, OneLargeRingWithTwoGadgetLevelsTakesWiderDigits) {
  BatchedParameters parameters = defaults();
  parameters.digitBits = 5;
  parameters.accumulator = ringShape;
  parameters.gadget = {15, 2};
  Conformance(BatchedScheme(parameters), 14).checkStage(rowsOfOneBatch, 2);
}

TEST(Batched, TheTapCountNeedNotBeAPowerOfTwo) {
  BatchedParameters parameters = defaults();
  parameters.secret.weight = 56;
  parameters.secret.gapBound = 103;
  Conformance(BatchedScheme(parameters), 15).checkStage(rowsOfOneBatch, 1.6);
}

TEST(SparseSecret, ItsGapsSpellItOutAndStayInBounds) {
  const SparseSecretParameters &parameters = defaults().secret;
  for (std::uint64_t number = 0; number < 20; ++number) {
    const SparseSecret secret = SparseSecret::derive(seededKey(number), parameters);
    std::vector<std::uint64_t> bits(ringShape.degree);
    std::size_t position = bits.size();
    for (std::size_t gap = 0; gap < parameters.weight; ++gap)
      bits.at(position -= secret.gaps[gap]) = 1;
    EXPECT_EQ(position, secret.gaps[parameters.weight]);
    EXPECT_EQ(std::ranges::count(bits, 1), parameters.weight);
    EXPECT_TRUE(std::ranges::equal(bits, secret.polynomial.polynomial(0)));
    EXPECT_LT(std::ranges::max(secret.gaps), parameters.gapBound);
  }
}

} // namespace
} // namespace luthier::test
