#include "runtime/core/Bits.h"
#include "runtime/core/Encryptor.h"
#include "runtime/scheme/Noise.h"
#include "runtime/support/Error.h"
#include "tests/runtime/Support.h"

#include <cmath>
#include <set>

namespace luthier::test {
namespace {

LUTHIER_ON_EACH_TARGET(EncryptionTest);

TEST_P(EncryptionTest, MaskProductsAreExact) {
  std::mt19937_64 random(7);
  for (const GlweShape shape : {ringShape, GlweShape{2, 1024}}) {
    const GlweSecret secret = GlweSecret::ring(seededKey(1), shape);
    std::vector<std::uint64_t> masks(shape.dimension()), expected(shape.degree);
    std::ranges::generate(masks, std::ref(random));
    for (std::size_t i = 0; i < shape.rank; ++i)
      std::ranges::transform(expected,
                             exactProduct(secret.polynomial(i),
                                          std::span(masks).subspan(i * shape.degree, shape.degree)),
                             expected.begin(), std::plus{});
    Encryptor encryptor(secret);
    EXPECT_TRUE(std::ranges::equal(encryptor.maskProduct(masks), expected));
  }
}

TEST(Encryption, StoredRowsHaveTheStatedNoiseAndFreshMasks) {
  const GlweSecret secret = GlweSecret::ring(seededKey(2));
  std::set<double> masks;
  for (const unsigned noiseBits : {18, 50, 50}) {
    const KeyLayout layout{"zeros", {ringShape, noiseBits}, 300};
    MemoryKeys keys;
    addKey(keys, layout, secret, [](auto...) {});
    std::vector<Glwe> rows(layout.rows);
    expandKey(layout, keys, [&](std::size_t row, const Glwe &glwe) { rows[row] = glwe.clone(); });
    NoiseMeter meter, differences;
    for (const Glwe &row : rows) {
      EXPECT_TRUE(masks.insert(row.polynomial(0)[0]).second);
      meter.add(phase(secret, row), Polynomial(ringShape.degree));
    }
    // No two rows share their noise.
    for (std::size_t row = 1; row < rows.size(); ++row)
      differences.add(phase(secret, rows[row]), phase(secret, rows[0]));
    // Holding a mask in doubles rounds it too.
    EXPECT_TRUE(
        meter.agreesWith(keyVariance(layout.encryption) + ringWeight * roundingVariance(54), 1.1));
    EXPECT_NEAR(differences.variance() / meter.variance(), 2, 0.2);
  }
}

TEST(Encryption, RefusesAKeyOfTheWrongSize) {
  MemoryKeys keys;
  keys.add({"short", 100});
  EXPECT_THROW(expandKey({"short", ringEncryption, 1}, keys, [](auto &&...) {}), Error);
}

TEST(Secrets, TheRingSecretIsUniformWithItsWeight) {
  constexpr int keys = 400;
  std::vector<int> taken(16);
  int signs = 0;
  for (int number = 0; number < keys; ++number) {
    const GlweSecret secret = GlweSecret::ring(seededKey(number));
    std::size_t weight = 0;
    for (std::size_t i = 0; i < ringShape.degree; ++i) {
      const auto value = static_cast<int>(secret.polynomial(0)[i]);
      ASSERT_LE(std::abs(value), 1);
      weight += std::abs(value);
      taken[i * taken.size() / ringShape.degree] += std::abs(value);
      signs += value;
    }
    ASSERT_EQ(weight, ringWeight);
  }
  const double total = keys * ringWeight;
  for (const int count : taken)
    EXPECT_NEAR(count, total / 16, 4 * std::sqrt(total / 16));
  EXPECT_NEAR(signs, 0, 4 * std::sqrt(total));
}

TEST(Secrets, KeysDifferAndRepeat) {
  const SecretKey key = SecretKey::generate();
  EXPECT_NE(key.identity(), SecretKey::generate().identity());
  EXPECT_EQ(key.identity(), SecretKey(key.seed()).identity());
  EXPECT_EQ(key.derive("a", 0, 1)[0], key.derive("a", 0, 1)[0]);
  EXPECT_NE(key.derive("a", 0, 1)[0], key.derive("b", 0, 1)[0]);
  EXPECT_NE(key.derive("a", 0, 1)[0], key.derive("a", 1, 1)[0]);
}

TEST(Bits, PackingRoundsToTheNearest) {
  std::mt19937_64 random(8);
  for (unsigned bits = 1; bits <= 56; ++bits)
    for (const std::size_t count : {0, 1, 3, 67}) {
      std::vector<std::uint64_t> words(count), back(count);
      std::ranges::generate(words, std::ref(random));
      std::vector<std::byte> bytes(packedBytes(count, bits) + 1, std::byte{0xa5});
      packTopBits(words, bits, bytes);
      unpackTopBits(bytes, bits, back);
      ASSERT_EQ(bytes.back(), std::byte{0xa5});
      for (std::size_t i = 0; i < count; ++i) {
        ASSERT_EQ(back[i] << bits, 0U);
        ASSERT_LE(std::abs(static_cast<std::int64_t>(back[i] - words[i])), 1LL << (63 - bits));
      }
    }
}

} // namespace
} // namespace luthier::test
