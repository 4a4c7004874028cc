// The precise conversions at real size: automorphisms with either transform, unpacking and scheme
// switching keep the message, and add the noise that their formulas state.
#include "runtime/core/Packing.h"
#include "runtime/core/SchemeSwitch.h"
#include "runtime/simd/Torus.h"
#include "tests/runtime/Support.h"

namespace luthier::test {
namespace {

constexpr int repeats = 16;

struct Keys {
  std::mt19937_64 random{21};
  SecretKey key = seededKey(4);
  GlweSecret ring = GlweSecret::ring(key);
  MemoryKeys keys;

  /// Of a map from a uniform phase to its image.
  NoiseMeter measureAutomorphism(GlweShape shape, Gadget gadget, Fft fft) {
    const Automorphisms maps{"maps", {shape, ringEncryption.noiseBits}, gadget, fft, {5, 1027}};
    keys.generate({AutomorphismKey::recipe(maps)}, key);
    const AutomorphismKey automorphisms(maps, keys);
    const GlweSecret secret = GlweSecret::ring(key, shape);
    NoiseMeter meter;
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      const Polynomial message = randomTorus(shape.degree, random);
      Polynomial expected(shape.degree);
      substitute<double>(message, maps.powers[repeat % 2], expected);
      Glwe image(shape);
      automorphisms.addImage(encrypt(secret, message), repeat % 2, image);
      meter.add(phase(secret, image), expected);
    }
    return meter;
  }
};

class Conversions : public testing::Test, protected Keys {};
LUTHIER_ON_EACH_TARGET(SplitFft);

TEST_P(SplitFft, LeavesLittleButTheKeysOwnNoise) {
  for (const auto &[shape, gadget] : {std::pair{ringShape, Gadget{10, 4}},
                                      {ringShape, Gadget{30, 1}},
                                      {GlweShape{2, 1024}, Gadget{13, 3}}}) {
    const NoiseMeter plain = Keys().measureAutomorphism(shape, gadget, Fft::plain);
    const NoiseMeter split = Keys().measureAutomorphism(shape, gadget, Fft::split);
    GadgetProduct product{
        gadget, static_cast<double>(shape.rank), {shape, ringEncryption.noiseBits}};
    EXPECT_TRUE(plain.agreesWith(keySwitchVariance(product, ringWeight), 1.5));
    product.fft = Fft::split;
    EXPECT_TRUE(split.agreesWith(keySwitchVariance(product, ringWeight), 1.1));
    EXPECT_LT(6 * split.variance(), plain.variance());
  }
}

TEST_F(Conversions, UnpackingLeavesEachSlotAloneInItsPolynomial) {
  constexpr Gadget gadget{10, 4};
  const Automorphisms maps = PackingKey::automorphisms(gadget, Fft::split);
  keys.generate({AutomorphismKey::recipe(maps)}, key);
  const PackingKey packing(keys, maps);
  const double automorphism = keySwitchVariance(
      {.gadget = gadget, .polynomials = 1, .key = ringEncryption, .fft = Fft::split}, ringWeight);
  // All 11 levels divide by the degree at once, and most of the noise is then in a few places.
  for (const auto &[levels, count] : {std::pair{0U, 1U}, {1U, 2U}, {3U, 5U}, {11U, 1U}}) {
    NoiseMeter meter;
    for (int repeat = 0; repeat < (levels == 11 ? 200 : repeats); ++repeat) {
      const Polynomial message = randomTorus(ringShape.degree, random);
      const std::vector<Glwe> slots = packing.unpack(encrypt(ring, message), levels, count);
      ASSERT_EQ(slots.size(), count);
      for (std::size_t slot = 0; slot < count; ++slot) {
        Polynomial expected(ringShape.degree);
        expected[0] = message[coefficientOfSlot(slot)];
        meter.add(phase(ring, slots[slot]), expected);
      }
    }
    const double energy =
        unpackingEnergy(packingLevelVariance(gadget, Fft::split), automorphism, levels);
    EXPECT_NEAR(meter.variance() * ringShape.degree / energy, 1, levels == 11 ? 0.3 : 0.1)
        << levels << " levels";
  }
}

TEST_F(Conversions, SchemeSwitchingMultipliesByTheSecret) {
  for (const auto &[shape, gadget, fft] : {std::tuple{ringShape, Gadget{13, 3}, Fft::plain},
                                           {ringShape, Gadget{18, 2}, Fft::split},
                                           {GlweShape{2, 1024}, Gadget{13, 3}, Fft::plain}}) {
    keys.generate({SchemeSwitchKey::recipe(shape, gadget)}, key);
    const SchemeSwitchKey schemeSwitch(shape, gadget, fft, keys);
    const GlweSecret secret = GlweSecret::ring(key, shape);
    NoiseMeter meter;
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      const Polynomial message = randomTorus(shape.degree, random);
      const std::size_t mask = repeat % shape.rank;
      std::vector<std::uint64_t> negated(shape.degree);
      std::ranges::transform(message, negated.begin(), [](double x) { return -toWord(x); });
      Polynomial expected(shape.degree);
      wordsToTorus(exactProduct(negated, secret.polynomial(mask)), expected);
      meter.add(phase(secret, schemeSwitch.timesSecret(encrypt(secret, message), mask)), expected);
    }
    EXPECT_TRUE(meter.agreesWith(schemeSwitchVariance(shape, gadget, fft), 1.5));
  }
}

TEST_F(Conversions, ASchemeSwitchedCiphertextServesAnExternalProduct) {
  constexpr Gadget switchGadget{13, 3}, gadget{8, 3};
  constexpr std::size_t exponent = 100;
  keys.generate({SchemeSwitchKey::recipe(ringShape, switchGadget)}, key);
  const SchemeSwitchKey schemeSwitch(ringShape, switchGadget, Fft::plain, keys);
  KeyRows monomial(ringShape, ringShape.polynomials() * gadget.levels);
  for (unsigned level = 0; level < gadget.levels; ++level) {
    Polynomial weighted(ringShape.degree);
    weighted[exponent] = gadget.weight(level);
    schemeSwitch.setLevel(monomial, 0, gadget.levels, level, encrypt(ring, weighted));
  }
  const Polynomial message = randomTorus(ringShape.degree, random);
  Polynomial expected(ringShape.degree);
  addRotated(expected, message, exponent, 1);
  Glwe product(ringShape);
  addExternalProduct(encrypt(ring, message), {monomial, 0, gadget}, product);
  NoiseMeter meter;
  meter.add(phase(ring, product), expected);
  const double digits = gadget.levels * ringShape.degree * std::pow(gadget.base(), 2) / 12;
  EXPECT_TRUE(meter.agreesWith(digits * schemeSwitchVariance(ringShape, switchGadget, Fft::plain) +
                                   (1 + ringWeight) * roundingVariance(gadget.precision()),
                               1.5));
}

} // namespace
} // namespace luthier::test
