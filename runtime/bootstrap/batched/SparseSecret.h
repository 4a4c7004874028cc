#pragma once

#include "runtime/bootstrap/batched/BatchedParameters.h"
#include "runtime/core/GlweSecret.h"

namespace luthier {

struct SparseSecret {
  GlweSecret polynomial;
  /// From the degree down to the highest nonzero coefficient, from each to the next, and from the
  /// last to zero.
  SecretWords gaps;
  /// For the coefficient that ends each gap, the argument of `nonzeroValue`.
  SecretWords valueIndices;

  /// Uniform among the secrets whose gaps are within the bound.
  static SparseSecret derive(const SecretKey &key, const SparseSecretParameters &parameters);
};

} // namespace luthier
