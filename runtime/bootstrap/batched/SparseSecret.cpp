#include "runtime/bootstrap/batched/SparseSecret.h"

#include "runtime/core/Random.h"

namespace luthier {
namespace {

SecretWords gapsOf(std::span<const std::uint64_t> bits, std::size_t count) {
  // Each position lengthens the gap that it lies in. All gaps are touched, to hide which that is.
  SecretWords gaps(count);
  std::uint64_t current = 0;
  for (std::size_t position = bits.size(); position-- > 0;) {
    for (std::size_t gap = 0; gap < count; ++gap)
      gaps[gap] += isEqualInSecret(gap, current);
    current += bits[position];
  }
  return gaps;
}

} // namespace

SparseSecret SparseSecret::derive(const SecretKey &key, const SparseSecretParameters &parameters) {
  for (std::uint64_t attempt = 0;; ++attempt) {
    SecretWords bits = key.derive("sparse secret " + parameters.name(), attempt, ringShape.degree);
    drawFixedWeight(bits, parameters.weight, false);
    SecretWords gaps = gapsOf(bits, parameters.gaps());
    std::uint64_t fits = 1;
    for (const std::uint64_t gap : gaps)
      fits &= isLessInSecret(gap, parameters.gapBound);
    // This branch tells only that other, independent candidates were thrown away.
    if (fits)
      return {GlweSecret(ringShape, std::move(bits)), std::move(gaps)};
  }
}

} // namespace luthier
