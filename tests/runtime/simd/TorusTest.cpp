#include "runtime/simd/Torus.h"
#include "tests/runtime/Support.h"

#include <cmath>

namespace luthier::test {
namespace {

LUTHIER_ON_EACH_TARGET(TorusTest);

TEST_P(TorusTest, AddsEveryRotation) {
  std::mt19937_64 random(5);
  constexpr std::size_t size = 32;
  for (std::size_t exponent = 0; exponent < 2 * size; ++exponent) {
    const Polynomial start = randomTorus(size, random), term = randomTorus(size, random);
    Polynomial sum = start;
    addRotated(sum, term, exponent, -7);
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t to = (i + exponent) % size;
      const double expected = start[to] + ((i + exponent) / size % 2 ? 7 : -7) * term[i];
      ASSERT_NEAR(torusDistance(sum[to], expected), 0, 1e-14);
      ASSERT_LE(std::abs(sum[to]), 0.5);
    }
  }
}

TEST_P(TorusTest, MultipliesBySpacedPolynomials) {
  std::mt19937_64 random(16);
  constexpr std::size_t size = 512;
  for (const std::size_t terms : {1, 4, 8, 64, 256}) {
    const Polynomial polynomial = randomTorus(size, random);
    std::vector<int> multiplier(terms);
    Polynomial product = polynomial, expected(size);
    for (std::size_t term = 0; term < terms; ++term) {
      multiplier[term] = static_cast<int>(random() % 7) - 3;
      addRotated(expected, polynomial, term * size / terms, multiplier[term]);
    }
    multiplySpaced(polynomial, multiplier, product);
    for (std::size_t i = 0; i < size; ++i)
      ASSERT_NEAR(torusDistance(product[i], expected[i]), 0, 1e-13) << terms;
  }
}

TEST_P(TorusTest, NoiseIsGaussian) {
  std::mt19937_64 random(6);
  constexpr std::size_t count = 1 << 18;
  for (const unsigned noiseBits : {8, 18, 50}) {
    std::vector<std::uint64_t> uniform(count), noise(count);
    std::ranges::generate(uniform, std::ref(random));
    addGaussian(uniform, noiseBits, noise);
    Polynomial samples;
    for (const std::uint64_t word : noise)
      samples.push_back(
          std::ldexp(static_cast<std::int64_t>(word), static_cast<int>(noiseBits) - 64));

    // Samples that share a radius must still be uncorrelated, and so must their squares.
    double product = 0, squares = 0;
    for (std::size_t i = 0; i < count / 2; ++i) {
      product += samples[i] * samples[i + count / 2];
      squares += std::pow(samples[i] * samples[i + count / 2], 2);
    }
    EXPECT_NEAR(product / (count / 2.0), 0, 0.015);
    EXPECT_NEAR(squares / (count / 2.0), 1, 0.04);

    // Kolmogorov and Smirnov's test, at the 0.001 level.
    std::ranges::sort(samples);
    double distance = 0;
    for (std::size_t i = 0; i < count; ++i)
      distance =
          std::max(distance, std::abs(std::erfc(-samples[i] / M_SQRT2) / 2 - share(i, count)));
    EXPECT_LT(distance * std::sqrt(count), 1.95) << noiseBits;
    EXPECT_GT(samples.back(), 4);
    EXPECT_LT(samples.front(), -4);
  }
}

} // namespace
} // namespace luthier::test
