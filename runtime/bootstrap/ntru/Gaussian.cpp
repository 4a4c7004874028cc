#include "runtime/bootstrap/ntru/Gaussian.h"

#include "runtime/core/Random.h"

#include <cmath>
#include <numeric>
#include <vector>

namespace luthier {
namespace {

/// Fixed point, with 63 bits after the point.
using Fixed = unsigned __int128;
constexpr Fixed one = Fixed{1} << 63;
constexpr unsigned chanceBits = 56;

Fixed times(Fixed a, Fixed b) { return a * b / one; }

/// exp(-x), for x below 1.
Fixed decay(Fixed x) {
  Fixed sum = 0, term = one;
  for (unsigned k = 1; term != 0; ++k) {
    sum = k % 2 ? sum + term : sum - term;
    term = times(term, x) / k;
  }
  return sum;
}

/// The chance that a sample's magnitude is at most 0, 1, 2, ..., in units of 2^-chanceBits.
std::vector<std::uint64_t> cumulativeChances(double deviation) {
  // From magnitude k to k + 1, the density falls by ratio^(2k + 1).
  const Fixed ratio = decay(static_cast<Fixed>(0x1p62 / (deviation * deviation)));
  std::vector<Fixed> sums{one};
  for (Fixed density = ratio, fall = ratio; density != 0; density = times(density, fall)) {
    sums.push_back(sums.back() + 2 * density);
    fall = times(fall, times(ratio, ratio));
  }
  std::vector<std::uint64_t> chances;
  for (const Fixed sum : sums)
    chances.push_back(static_cast<std::uint64_t>((sum << chanceBits) / sums.back()));
  return chances;
}

} // namespace

void Gaussian::draw(std::span<std::uint64_t> words) const {
  const std::vector<std::uint64_t> chances = cumulativeChances(deviation);
  for (std::uint64_t &word : words) {
    std::uint64_t magnitude = 0;
    for (const std::uint64_t chance : chances)
      magnitude += 1 - isLessInSecret(word >> (64 - chanceBits), chance);
    word = magnitude * (1 - 2 * isLessInSecret(0, word & 1));
  }
}

std::uint64_t Gaussian::maxSquaredNorm(std::size_t dimension) const {
  const auto count = static_cast<double>(dimension);
  return static_cast<std::uint64_t>(deviation * deviation * (count + std::sqrt(8 * count)));
}

std::uint64_t Gaussian::isShortEnough(std::span<const std::uint64_t> samples) const {
  return isLessInSecret(
      std::inner_product(samples.begin(), samples.end(), samples.begin(), std::uint64_t{0}),
      maxSquaredNorm(samples.size()) + 1);
}

} // namespace luthier
