#include "runtime/bootstrap/batched/BatchedRotator.h"
#include "runtime/bootstrap/batched/BatchedScheme.h"
#include "runtime/bootstrap/batched/SparseSecret.h"
#include "tests/runtime/bootstrap/Conformance.h"

#include <set>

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

TEST(Batched, TakesItsTapsFromACaller) {
  BatchedParameters parameters = defaults();
  parameters.components = 16;
  parameters.shiftPlan = {2, 2};
  const SecretKey key = seededKey(16);
  const GlweSecret secret = GlweSecret::ring(key, parameters.accumulator);
  const SecretWords bits = BatchedKeys::tapBits(parameters, key);
  const std::size_t rgswRows = parameters.rgswRows();
  const KeyLayout noisy{"noisy", {parameters.accumulator, 46}, bits.size() * rgswRows};
  MemoryKeys keys;
  keys.generate(BatchedKeys::recipesBesideTaps(parameters), key);
  addKey(keys, noisy, secret, [&](std::size_t row, std::span<std::uint64_t> body) {
    addGadgetMessage(secret, parameters.gadget, row % rgswRows, bits[row / rgswRows], body);
  });
  BatchedRotator rotator(parameters, keys, [&](const auto &take) { expandKey(noisy, keys, take); });
  const BatchedScheme scheme(parameters);
  EXPECT_TRUE(
      measureRotation(scheme, rotator, key)
          .accumulators.agreesWith(scheme.rotationVariance(keyVariance(noisy.encryption)), 1.2));
}

TEST(Batched, RefusesParametersThatDoNotFit) {
  const auto refuses = [](const auto &change) {
    BatchedParameters parameters = defaults();
    change(parameters);
    EXPECT_THROW(BatchedScheme{parameters}, Error);
  };
  refuses([](auto &parameters) { parameters.shiftPlan = {4, 2}; });
  refuses([](auto &parameters) { parameters.components = 3; });
  refuses([](auto &parameters) { parameters.secret.degree = 1024; });
  refuses([](auto &parameters) { parameters.secret.weight = 10; });
  refuses([](auto &parameters) { parameters.accumulator = {1, 1024}; });
}

TEST(SparseSecret, ItsGapsAndValuesSpellItOutAndStayInBounds) {
  SparseSecretParameters parameters = defaults().secret;
  for (const unsigned magnitude : {0, 1, 3}) {
    parameters.magnitude = magnitude;
    std::set<std::int64_t> values;
    for (std::uint64_t number = 0; number < 10; ++number) {
      const SparseSecret secret = SparseSecret::derive(seededKey(number), parameters);
      std::vector<std::uint64_t> coefficients(parameters.degree);
      std::size_t position = coefficients.size();
      for (std::size_t gap = 0; gap < parameters.weight; ++gap) {
        const std::int64_t value = nonzeroValue(secret.valueIndices[gap]);
        coefficients.at(position -= secret.gaps[gap]) = value;
        values.insert(value);
      }
      EXPECT_EQ(position, secret.gaps[parameters.weight]);
      EXPECT_EQ(std::ranges::count(coefficients, 0), parameters.degree - parameters.weight);
      EXPECT_TRUE(std::ranges::equal(coefficients, secret.polynomial.polynomial(0)));
      EXPECT_LT(std::ranges::max(secret.gaps), parameters.gapBound);
    }
    EXPECT_EQ(values.size(), parameters.values());
    EXPECT_EQ(*values.begin(), magnitude ? -std::int64_t{magnitude} : 1);
  }
}

} // namespace
} // namespace luthier::test
