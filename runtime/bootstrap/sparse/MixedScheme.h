#pragma once

#include "runtime/bootstrap/batched/BatchedScheme.h"

namespace luthier {

/// Full batches, and sparse packing for what is left over, so that a few more rows do not cost a
/// whole batch. It needs the keys of both.
class MixedScheme final : public RotationScheme {
public:
  /// The two must agree on digits and accumulators.
  MixedScheme(BatchedParameters whole, BatchedParameters part);

  std::string name() const override;
  std::string strategy() const override { return "mixed"; }
  unsigned digitBits() const override { return whole.digitBits(); }
  std::size_t slots() const override { return whole.slots(); }
  double log2FailureProbability(double inputVariance) const override;

  GlweShape accumulatorShape() const override { return whole.accumulatorShape(); }
  double rotationVariance() const override;
  double rotationSeconds(std::size_t count) const override;
  std::vector<KeyRecipe> rotatorKeys() const override;
  std::vector<Assumption> rotatorAssumptions() const override;
  std::unique_ptr<Rotator> loadRotator(const KeyStore &keys) const override;

private:
  /// The most slots that several sparse batches rotate faster than a full one.
  std::size_t mostInParts() const;

  BatchedScheme whole, part;
};

} // namespace luthier
