#include "runtime/bootstrap/light/LightSchemes.h"
#include "tests/runtime/bootstrap/Conformance.h"

namespace luthier::test {
namespace {

std::size_t keyBytes(const Scheme &scheme) {
  std::size_t bytes = 0;
  for (const KeyDescription &key : scheme.keys())
    bytes += key.bytes;
  return bytes;
}

TEST(PackedKey, RebuildsEveryRowWithTheStatedNoise) {
  const SecretKey key = seededKey(30);
  const auto bitsOf = [](const SecretKey &) {
    SecretWords bits(40);
    for (std::size_t i = 0; i < bits.size(); ++i)
      bits[i] = i % 3 % 2;
    return bits;
  };
  const Unpacking unpacking = LightClassicScheme(Unrolling::none).packed.unpacking;
  for (const GlweShape shape : {ringShape, GlweShape{2, 1024}}) {
    const PackedKey packed{"test", 40, shape, {8, 3}, unpacking};
    MemoryKeys keys;
    keys.generate(packed.recipes(bitsOf), key);
    const GlweSecret secret = GlweSecret::ring(key, shape);
    const std::size_t height = shape.polynomials() * packed.gadget.levels;
    std::vector<Glwe> rows(packed.bits * height);
    packed.rebuild(keys, [&](std::size_t row, const Glwe &glwe) { rows.at(row) = glwe.clone(); });

    NoiseMeter meter;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      Glwe expected = identityRow(shape, packed.gadget, row % height);
      expected.scale(static_cast<double>(bitsOf(key)[row / height]));
      meter.add(phase(secret, rows[row]), phase(secret, expected));
    }
    EXPECT_TRUE(meter.agreesWith(packed.rowVariance(), 1.3));
  }
}

class LightClassic : public testing::TestWithParam<Unrolling> {};

TEST_P(LightClassic, FitsAMegabyteAndConforms) {
  const LightClassicScheme scheme(GetParam());
  EXPECT_LT(keyBytes(scheme), 990'000U);
  Conformance(scheme, 31).checkStage(25, 1.6);
}

INSTANTIATE_TEST_SUITE_P(Unrollings, LightClassic,
                         testing::Values(Unrolling::none, Unrolling::pairsByDifference,
                                         Unrolling::pairsByValue));

TEST(LightBatched, FitsFourMegabytesAndConforms) {
  const LightBatchedScheme scheme;
  EXPECT_LT(keyBytes(scheme), 3'990'000U);
  Conformance(scheme, 32).checkStage(341, 1.6);
}

} // namespace
} // namespace luthier::test
