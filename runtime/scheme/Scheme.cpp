#include "runtime/scheme/Scheme.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace luthier {

double varianceOf(const std::vector<double> &weights) {
  return std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

double Scheme::loadSeconds() const {
  // Expanding masks, transforming, and first touching the memory that this fills.
  constexpr double secondsPerByte = 4e-9;
  double seconds = 0;
  for (const KeyDescription &key : keys())
    seconds += static_cast<double>(key.bytes) * secondsPerByte;
  return seconds;
}

double Scheme::maxInputVariance() const {
  double allowed = 0, refused = 1;
  for (int iteration = 0; iteration < 50; ++iteration) {
    const double middle = (allowed + refused) / 2;
    (log2FailureProbability(middle) <= requiredLog2Failure ? allowed : refused) = middle;
  }
  return allowed;
}

ColumnEncoding Scheme::inputEncoding(unsigned width) const {
  const unsigned bits = digitBits() / 2;
  // Leave room for a converted field, which sums up to one lookup for each of its bits, and for a
  // quiet result, which can then be used as it was stored.
  const double lookup = varianceOf(lookupNoise({{2}, {{0, 1}}}).front());
  return {modulusBits(), uniformFields(width, bits),
          std::max(bits * bits * lookup, 2 * storageVariance())};
}

double Scheme::securityBits() const {
  double bits = std::numeric_limits<double>::infinity();
  for (const Assumption &assumption : assumptions())
    bits = std::min(bits, luthier::securityBits(assumption));
  return bits;
}

} // namespace luthier
