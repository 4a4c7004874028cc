#include "runtime/bootstrap/batched/BatchedVariants.h"
#include "runtime/bootstrap/batched/BatchedScheme.h"
#include "runtime/bootstrap/batched/SharedCoefficient.h"
#include "runtime/bootstrap/sparse/SparseFamily.h"
#include "tests/runtime/bootstrap/Conformance.h"

#include <set>

namespace luthier::test {
namespace {

const Family &variants() {
  static const Family all = [] {
    Family family = batchedVariants();
    std::ranges::move(wideBatchedVariants(), std::back_inserter(family));
    return family;
  }();
  return all;
}

class BatchedVariant : public testing::TestWithParam<std::size_t> {
protected:
  const Backend &scheme = *variants()[GetParam()];
};

TEST_P(BatchedVariant, MeetsTheRule) {
  EXPECT_GE(scheme.securityBits(), requiredSecurityBits);
  // The sum of two results can be looked up again.
  std::vector<int> identity(1U << scheme.digitBits());
  std::iota(identity.begin(), identity.end(), 0);
  const Tables tables{{static_cast<unsigned>(identity.size())}, {identity}};
  EXPECT_LE(scheme.log2FailureProbability(2 * varianceOf(scheme.lookupNoise(tables).front())),
            requiredLog2Failure);
}

TEST_P(BatchedVariant, ConformsAtRealSize) {
  Conformance conformance(scheme, 40 + GetParam());
  const auto packing = dynamic_cast<const RotationScheme &>(scheme).packingSwitch();
  // Either way the jobs fill one batch. Trees take long for each output.
  if (scheme.digitBits() > 4 || (packing && packing->blockBits > 0))
    conformance.checkSingleOutputs(scheme.slots() / 2, 1.7);
  else
    conformance.checkStage(scheme.slots() / 6, 1.7);
}

INSTANTIATE_TEST_SUITE_P(Sets, BatchedVariant, testing::Range(std::size_t{0}, variants().size()),
                         [](const auto &info) {
                           std::string name = variants()[info.param]->name();
                           std::ranges::replace_if(
                               name, [](char c) { return !std::isalnum(c); }, '_');
                           return name;
                         });

TEST(BatchedVariants, NamesAreDistinctAndFixTheKeys) {
  std::set<std::string> names;
  std::map<std::string, std::size_t> keySizes;
  for (const auto family : {batchedFamily, sparseFamily, batchedVariants, wideBatchedVariants})
    for (const auto &scheme : family()) {
      EXPECT_TRUE(names.insert(scheme->name()).second) << scheme->name();
      for (const auto &[name, bytes] : scheme->keys())
        EXPECT_EQ(keySizes.try_emplace(name, bytes).first->second, bytes) << name;
    }
}

/// Checks the error that the failure probability is calculated from, beside the output's noise.
void checkRotation(const BatchedParameters &parameters) {
  const BatchedScheme scheme(parameters);
  const SecretKey key = seededKey(60);
  MemoryKeys keys;
  keys.generate(scheme.rotatorKeys(), key);
  const RotationNoise noise = measureRotation(scheme, *scheme.loadRotator(keys), key);
  EXPECT_TRUE(noise.accumulators.agreesWith(scheme.rotationVariance(), 1.4));

  const auto flooring = [](GlweShape shape) {
    return roundingVariance(std::log2(2 * shape.degree));
  };
  const SparseSecretParameters &secret = parameters.secret;
  EXPECT_TRUE(noise.phases.agreesWith(
      tableKeySwitchVariance(secret.switchGadget, secret.encryption()) +
          static_cast<double>(secret.weight) * flooring(parameters.workingShape()) +
          flooring(parameters.accumulator),
      1.1));
}

TEST(BatchedVariants, LargeCoefficientsDoNotWidenTheRoundingError) {
  SparseSecretParameters secret = standardSparse;
  secret.magnitude = 4;
  checkRotation({4, secret, standardAccumulator, {22, 1}, {6}, /*components=*/4});
}

TEST(BatchedVariants, MirroredTapsAreNoNoisier) {
  BatchedParameters parameters{4, standardSparse, standardAccumulator, {23, 1}, {2, 2, 2, 1}};
  parameters.mirroredTaps = true;
  checkRotation(parameters);
}

TEST(BatchedVariants, AllChoicesCombine) {
  BatchedParameters parameters{
      5, {42, 256, 23, {6, 4}, /*magnitude=*/1, /*degree=*/4096}, ringShape, {15, 2}, {4, 2}};
  parameters.components = 8;
  parameters.refinement = 2;
  parameters.mirroredTaps = true;
  checkRotation(parameters);
}

TEST(SharedCoefficient, EachMessageMeetsItsOwnTable) {
  const std::vector<std::vector<int>> tables{{2, 0, 1}, {4, 3, 3, 0, 1}};
  const Tables apart = lookUpApart(tables), together = lookUpTogether(tables);
  EXPECT_EQ(together.inputSizes, std::vector{15U});
  for (int high = 0; high < 3; ++high)
    for (int low = 0; low < 5; ++low) {
      EXPECT_EQ(apart.outputs[0][5 * high + low], tables[0][high]);
      EXPECT_EQ(apart.outputs[1][5 * high + low], tables[1][low]);
      EXPECT_EQ(together.outputs[0][5 * high + low], 5 * tables[0][high] + tables[1][low]);
    }
  EXPECT_THROW(lookUpTogether({{0, 2}, {0, 1}}), Error);
  EXPECT_THROW(lookUpApart({{}, {0, 1}}), Error);
}

TEST(SharedCoefficient, OneRotationLooksUpTwoOrThreeMessagesOfTwoBits) {
  std::vector<std::vector<int>> tables{{1, 3, 0, 2}, {2, 2, 1, 0}};
  for (const unsigned bits : {4, 6}) {
    const Backend &scheme = **std::ranges::find(variants(), bits, &Backend::digitBits);
    Conformance conformance(scheme, 61);
    conformance.checkLookup(bits == 4 ? lookUpApart(tables) : lookUpTogether(tables), chunkRows,
                            1.7);
    tables.push_back({3, 0, 0, 1});
  }
}

} // namespace
} // namespace luthier::test
