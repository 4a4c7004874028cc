#pragma once

#include "runtime/bootstrap/circuit/TreeScheme.h"
#include "runtime/bootstrap/classic/BlindRotation.h"

namespace luthier {

/// Bit extraction, circuit bootstrapping and vertical packing. Its time follows the rows and the
/// bits of a table, not its entries, so it suits wide tables on few rows.
class CircuitScheme : public TreeScheme {
public:
  CircuitScheme(const BlindRotationParameters &rotation, const SelectorParameters &selectors)
      : TreeScheme(selectors), rotation(rotation) {}

  std::string name() const override;
  std::string strategy() const override { return "circuit"; }
  /// Enough to keep many threads busy in both rounds.
  std::size_t slots() const override { return 256; }

  std::vector<RotationStep> rotationSteps(const std::vector<unsigned> &sizes) const override;
  std::unique_ptr<DigitRotator> loadRotator(const KeyStore &keys) const override;
  std::unique_ptr<LookupTree> prepare(const Tables &tables,
                                      const SelectorKeys &keys) const override;

  const BlindRotationParameters rotation;

private:
  double log2RotationFailure(double inputVariance) const override;
  TreeNoise treeNoise(const Tables &tables) const override;
  double rotationSeconds(std::size_t count) const override;
  double treeSeconds(const Tables &tables) const override;
  std::vector<KeyRecipe> rotatorKeys() const override;
  std::vector<Assumption> rotatorAssumptions() const override;
};

Family circuitFamily();
/// The same, with its traces under a secret of twice the dimension.
Family wideTraceCircuitFamily();

} // namespace luthier
