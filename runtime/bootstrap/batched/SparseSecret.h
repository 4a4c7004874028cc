#pragma once

#include "runtime/bootstrap/batched/BatchedParameters.h"
#include "runtime/core/GlweSecret.h"

namespace luthier {

struct SparseSecret {
  GlweSecret polynomial;
  /// From the degree down to the highest one, from each one to the next, and from the last to zero.
  SecretWords gaps;

  /// Uniform among the secrets whose gaps are within the bound.
  static SparseSecret derive(const SecretKey &key, const SparseSecretParameters &parameters);
};

} // namespace luthier
