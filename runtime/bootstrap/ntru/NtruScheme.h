#pragma once

#include "runtime/bootstrap/ntru/NtruParameters.h"
#include "runtime/bootstrap/rotation/RotationScheme.h"

namespace luthier {

/// Blind rotation by automorphisms of NTRU ciphertexts, whose cost does not depend on how the short
/// secret is distributed.
class NtruScheme final : public RotationScheme {
public:
  explicit NtruScheme(const NtruParameters &parameters) : parameters(parameters) {}

  std::string name() const override;
  std::string strategy() const override { return "ntru"; }
  unsigned digitBits() const override { return parameters.digitBits; }
  /// Those that share a key switch.
  std::size_t slots() const override { return 128; }
  double log2FailureProbability(double inputVariance) const override;

  GlweShape accumulatorShape() const override { return ringShape; }
  double rotationVariance() const override;
  double rotationSeconds(std::size_t count) const override;
  std::vector<KeyRecipe> rotatorKeys() const override;
  std::vector<Assumption> rotatorAssumptions() const override;
  std::unique_ptr<Rotator> loadRotator(const KeyStore &keys) const override;

  const NtruParameters parameters;
};

Family ntruFamily();
/// Its digits are narrow, so columns encrypted for it cost other schemes a conversion.
Family gaussianNtruFamily();

} // namespace luthier
