#pragma once

#include "runtime/bootstrap/batched/BatchedParameters.h"
#include "runtime/core/TableKeySwitch.h"

namespace luthier {

/// The keys of a batched rotation, transformed.
struct BatchedKeys {
  static std::vector<KeyRecipe> recipes(const BatchedParameters &parameters);
  BatchedKeys(const BatchedParameters &parameters, const KeyStore &keys);

  /// From the ring secret to the sparse one.
  TableKeySwitch toSparse;
  /// RGSW rows that take an accumulator from the conjugated secret back to the plain one.
  KeyRows conjugation;
  /// For each filter of each gap, the RGSW ciphertext of (tap == that digit of the gap) for each
  /// tap.
  std::vector<KeyRows> taps;
};

} // namespace luthier
