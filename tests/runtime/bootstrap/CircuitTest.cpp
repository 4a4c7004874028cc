#include "runtime/bootstrap/batched-circuit/BatchedCircuitScheme.h"
#include "runtime/bootstrap/circuit/BitExtraction.h"
#include "runtime/bootstrap/circuit/CircuitScheme.h"
#include "runtime/bootstrap/classic/ClassicScheme.h"
#include "runtime/support/Error.h"
#include "tests/runtime/bootstrap/BareVariance.h"
#include "tests/runtime/bootstrap/Conformance.h"

#include <cmath>
#include <numeric>

namespace luthier::test {
namespace {

const CircuitScheme &offered() {
  static const Family family = circuitFamily();
  return dynamic_cast<const CircuitScheme &>(*family.front());
}

const BareVariance<CircuitScheme> &bare() {
  static const BareVariance<CircuitScheme> scheme(offered().rotation, offered().selectors);
  return scheme;
}

SelectorParameters wideSelectors() {
  return dynamic_cast<const CircuitScheme &>(*wideTraceCircuitFamily().front()).selectors;
}

/// The formulas take every selector as set, and only set ones round: about half on random inputs.
constexpr double slack = 2.5;

TEST(Circuit, ConformsAtRealSize) {
  Conformance conformance(bare(), 31);
  conformance.checkStage(16, slack);
  // With five rotations to a row, a batch ends between the two pairs of one digit.
  conformance.checkWideLookup({16, 4, 16}, 16, 53, slack);
}

TEST(Circuit, TablesOfSixteenBits) {
  Conformance conformance(bare(), 32);
  conformance.checkWideLookup({16, 16, 16, 16}, 16, 16, slack);
  conformance.checkWideLookup(std::vector<unsigned>(16, 2), 8, 3, 2 * slack);
}

TEST(Circuit, InputsOfAnySizeAndMoreOutputsThanAPolynomialHolds) {
  Conformance conformance(bare(), 33);
  conformance.checkWideLookup({3, 11, 1, 5, 2}, 7, 12, slack);
  // Two trees are stated as if they held the same tables.
  conformance.checkWideLookup({4, 3}, chunkRows + 3, 2, 6 * slack);
}

LUTHIER_ON_EACH_TARGET(CircuitOnTarget);

TEST_P(CircuitOnTarget, ConformsAtRealSize) {
  Conformance(bare(), 34).checkWideLookup({16, 16}, 32, 8, slack);
}

TEST(Circuit, ConformsWithItsTracesUnderAWideSecret) {
  const BareVariance<CircuitScheme> scheme(offered().rotation, wideSelectors());
  EXPECT_GE(scheme.securityBits(), requiredSecurityBits);
  Conformance(scheme, 35).checkWideLookup({16, 16}, 16, 12, slack);
}

TEST(Circuit, InputsOfOneValueNeedNoRotation) {
  const BatchedCircuitScheme productTree(std::make_unique<ClassicScheme>(4, offered().rotation),
                                         offered().selectors);
  MemoryKeys keys;
  keys.generate(offered().keyRecipes(), seededKey(38));
  const Glwe zero(ringShape);
  const Tables constants{{1, 1}, {{5}, {-3}}};
  for (const Backend *scheme : std::initializer_list<const Backend *>{&offered(), &productTree}) {
    EXPECT_EQ(scheme->cost({{constants}}, 3).batches, 0);
    const std::vector<Glwe> outputs =
        scheme->load(keys)->run({3, {{{{&zero, 0}, {&zero, 0}}, constants}}}, ignoreProgress);
    ASSERT_EQ(outputs.size(), 2);
    for (std::size_t output = 0; output < outputs.size(); ++output)
      EXPECT_NEAR(phase(GlweSecret::ring(seededKey(38)), outputs[output])[coefficientOfSlot(2)],
                  constants.outputs[output][0] * digitWeight, 1e-4);
  }
}

TEST(Circuit, RefusesWorkThatItCannotDo) {
  MemoryKeys keys;
  keys.generate(offered().keyRecipes(), seededKey(36));
  const std::unique_ptr<Evaluator> evaluator = offered().load(keys);
  const Glwe zero(ringShape);
  const auto run = [&](const std::vector<unsigned> &sizes) {
    evaluator->run({1, {{std::vector(sizes.size(), LookupInput{&zero, 0}), {sizes, {}}}}},
                   ignoreProgress);
  };
  EXPECT_THROW(run({17}), Error);
  EXPECT_THROW(run({16, 16, 16, 16, 2}), Error);
  EXPECT_THROW(evaluator->run({1, {}, {{{&zero, 0}, {&zero}}}}, ignoreProgress), Error);
}

TEST(Circuit, ItsOutputsAreQuietAndItsInputsMayBeNoisy) {
  EXPECT_GT(offered().maxInputVariance(), 3 * 0x1p-24);
  const Tables widest{{16, 16, 16, 16}, {std::vector<int>(1 << 16)}};
  EXPECT_LT(varianceOf(offered().lookupNoise(widest).front()), 0.05 * 0x1p-24);
}

class CircuitParts : public testing::Test {
protected:
  std::mt19937_64 random{37};
  SecretKey key = seededKey(37);
  GlweSecret ring = GlweSecret::ring(key);
  MemoryKeys keys;
};

TEST_F(CircuitParts, TheKeySwitchThroughGlweHasTheNoiseThatTheFailureBoundTakes) {
  const DenseParameters &dense = offered().rotation.dense;
  keys.generate(DenseSwitch::recipes(dense), key);
  const DenseSwitch toDense(dense, keys);
  const GlweSecret secret = deriveDenseSecret(key, dense);
  constexpr std::size_t degree = ringShape.degree / 4, modulus = 2 * degree;
  NoiseMeter meter;
  for (int repeat = 0; repeat < 8; ++repeat) {
    const Polynomial message = randomTorus(ringShape.degree, random);
    const Glwe switched = toDense.apply(encrypt(ring, message));
    for (std::size_t slot = 0; slot < switched.shape().degree; ++slot) {
      const Exponents exponents = toDense.switchModulus(switched, slot, degree);
      const double negated =
          std::inner_product(exponents.mask.begin(), exponents.mask.end(),
                             secret.polynomial(0).begin(), static_cast<double>(exponents.body));
      meter.add((0.5 - negated) / modulus, message[coefficientOfSlot(slot)]);
    }
  }
  EXPECT_TRUE(
      meter.agreesWith(dense.switchVariance() + static_cast<double>(dense.dimension) *
                                                    roundingVariance(std::log2(2 * modulus)),
                       1.05));
}

TEST_F(CircuitParts, ADigitBecomesASelectorForEachBit) {
  const SelectorParameters &parameters = offered().selectors;
  keys.generate(offered().keyRecipes(), key);
  const SelectorKeys selectorKeys(parameters, keys);
  constexpr unsigned size = 16, rows = 2 * size;
  const std::vector<RotationStep> steps = BitExtraction::steps({size});
  Polynomial message(ringShape.degree);
  for (unsigned row = 0; row < rows; ++row)
    message[coefficientOfSlot(row)] = row % size * digitWeight;
  const Glwe digits = encrypt(ring, message);
  std::vector<DigitRotation> rotations;
  for (unsigned row = 0; row < rows; ++row)
    for (const RotationStep &step : steps)
      rotations.push_back({step, {&digits, 0}, row});
  std::vector<Glwe> accumulators(rotations.size());
  offered().loadRotator(keys)->rotate(rotations, accumulators, 0, ignoreProgress);

  NoiseMeter meters[2];
  for (unsigned row = 0; row < rows; ++row) {
    const Selectors selectors = BitExtraction::convert(
        selectorKeys, steps, std::span(accumulators).subspan(row * steps.size()));
    for (unsigned bit = 0; bit < treeDigitBits; ++bit) {
      const Polynomial factor = randomTorus(ringShape.degree, random);
      Glwe product(ringShape);
      addExternalProduct(encrypt(ring, factor), selectors[bit], product);
      const unsigned isSet = pairwiseGrayCode(row % size) >> bit & 1;
      meters[isSet].add(phase(ring, product), isSet ? factor : Polynomial(factor.size()));
    }
  }
  // Each selector is only a few samples of the rotation's noise.
  const double set =
      parameters.productNoise(offered().rotation.variance(), 1, parameters.trace.unpackEnergy(1))
          .variance();
  const double rounding = (1 + ringWeight) * roundingVariance(parameters.gadget.precision());
  EXPECT_NEAR(meters[1].variance() / set, 0.95, 0.15);
  EXPECT_NEAR(meters[0].variance() / (set - rounding), 0.9, 0.45);
}

TEST_F(CircuitParts, DimensionSwitchingMakesAConversionMorePrecise) {
  // The ciphertext is divided by the whole degree at once, and the trace multiplies its noise back.
  constexpr unsigned levels = 11;
  const auto measure = [&](const TraceParameters &parameters) {
    keys.generate(PreciseTrace::recipes(parameters), key);
    const PreciseTrace trace(parameters, keys);
    NoiseMeter meter;
    for (int repeat = 0; repeat < 200; ++repeat) {
      Polynomial message = randomTorus(ringShape.degree, random);
      const Glwe constant = std::move(trace.unpack(encrypt(ring, message), levels, 1).front());
      std::fill(message.begin() + 1, message.end(), 0);
      meter.add(phase(ring, constant), message);
    }
    const double energy = meter.variance() * ringShape.degree;
    EXPECT_NEAR(energy / parameters.unpackEnergy(levels), 0.95, 0.3);
    return energy;
  };
  const double narrow = measure({{6, 8}}), wide = measure({{6, 8}, wideSelectors().trace.wide});
  fmt::print("2^{:.2f} under the ring secret, 2^{:.2f} under the wide one\n", std::log2(narrow),
             std::log2(wide));
  EXPECT_LT(6 * wide, narrow);
}

TEST_F(CircuitParts, GatheringAndKeepingLeaveASubringAlone) {
  constexpr unsigned level = 3, kept = 1 << level;
  for (const TraceParameters &parameters : {offered().selectors.trace, wideSelectors().trace}) {
    keys.generate(PreciseTrace::recipes(parameters), key);
    const PreciseTrace trace(parameters, keys);
    NoiseMeter meter;
    // Much of the noise lies in the few kept coefficients, so it takes many repeats to measure.
    for (int repeat = 0; repeat < 192; ++repeat) {
      const Polynomial message = randomTorus(ringShape.degree, random);
      const auto source = [](std::size_t slot) { return 7 * slot + 3; };
      Polynomial expected(ringShape.degree);
      for (std::size_t slot = 0; slot < kept; ++slot)
        expected[coefficientOfSlot(slot)] = message[source(slot)];
      meter.add(phase(ring, trace.keep(trace.gather(encrypt(ring, message), level, source), level)),
                expected);
    }
    EXPECT_TRUE(meter.agreesWith(
        (parameters.gatherEnergy(level) + parameters.keepEnergy(level)) / ringShape.degree, 1.4));
  }
}

TEST(TreeNoise, ItsEquivalentGaussianBoundsTheCumulantTightly) {
  for (const double products : {1.0, 12.0, 400.0})
    for (const double gaussian : {0.0, 50.0})
      for (const double exposure : {20.0, 177.0}) {
        const double equivalent = TreeNoise{gaussian, products, 1}.equivalentVariance(exposure);
        const auto cumulant = [&](double variance) {
          const double squaredTilt = exposure / variance;
          return squaredTilt >= 1 ? INFINITY
                                  : squaredTilt * gaussian - products * std::log1p(-squaredTilt);
        };
        EXPECT_LE(cumulant(equivalent), exposure);
        EXPECT_GT(cumulant(0.8 * equivalent), exposure);
      }
  EXPECT_DOUBLE_EQ(TreeNoise{3}.equivalentVariance(177), 3);
}

} // namespace
} // namespace luthier::test
