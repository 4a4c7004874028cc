#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace luthier {

/// The discrete Gaussian on the integers, for secrets. Noise may differ in its last bit from one
/// platform to the next, but a secret may not, so this samples with integers alone.
struct Gaussian {
  /// At least 1.
  double deviation;

  /// Turns uniform words into samples. None steers a branch or an address.
  void draw(std::span<std::uint64_t> words) const;

  /// Two deviations above the mean. Secrets are redrawn until they are within it, so that the noise
  /// formulas hold for every key.
  std::uint64_t maxSquaredNorm(std::size_t dimension) const;
  /// 1 or 0.
  std::uint64_t isShortEnough(std::span<const std::uint64_t> samples) const;
  /// Bounds what that gives away: about one draw in thirty is refused.
  static constexpr double normLeak = 0.1;
};

} // namespace luthier
