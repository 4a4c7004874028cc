#pragma once

#include "runtime/scheme/Parameters.h"
#include "runtime/simd/SlotFilter.h"

#include <string>
#include <vector>

namespace luthier {

/// The secret that inputs are switched to: binary, with few ones and no long run of zeros.
struct SparseSecretParameters {
  std::size_t weight;
  /// Every gap between ones, and from the outermost ones to the ends, is below this.
  std::size_t gapBound;
  unsigned noiseBits;
  Gadget switchGadget;

  KeyEncryption encryption() const { return {ringShape, noiseBits}; }
  std::size_t gaps() const { return weight + 1; }
  std::string name() const;
};

struct BatchedParameters {
  unsigned digitBits;
  SparseSecretParameters secret;
  GlweShape accumulator;
  Gadget gadget;
  /// The bits of a gap that each filter shifts by, the lowest first. Fewer, longer filters are
  /// faster and need larger keys.
  std::vector<unsigned> shiftPlan;

  KeyEncryption encryption() const { return {accumulator, ringEncryption.noiseBits}; }
  /// The rows of one RGSW ciphertext.
  std::size_t rgswRows() const { return accumulator.polynomials() * gadget.levels; }
  /// Those that make up one gap.
  std::vector<SlotFilter> filters() const;
  /// Spells out everything that the bootstrapping key depends on.
  std::string name() const;
};

/// A direct filter's taps sum to one, so the key leaves out the first.
inline std::size_t storedTaps(const SlotFilter &filter) {
  return filter.taps - (filter.isDirect() ? 1 : 0);
}

} // namespace luthier
