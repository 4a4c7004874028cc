#pragma once

#include "runtime/bootstrap/circuit/LookupTree.h"
#include "runtime/bootstrap/circuit/Selectors.h"

namespace luthier {

/// The external product tree: each input in turn narrows the entries that are left.
///
/// The widest input goes first, since public entries need no selector: they are multiplied by its
/// one-hot encoding. Every later input is the RGSW ciphertext of a monomial in a small subring, so
/// one product serves all that subring's cosets. The survivors are then packed for the next input.
class ProductTree final : public LookupTree {
public:
  static std::vector<RotationStep> steps(const std::vector<unsigned> &sizes, Gadget selectorGadget);
  static TreeNoise noise(const Tables &tables, const SelectorParameters &selectors,
                         double rotationVariance);
  static double seconds(const Tables &tables, const SelectorParameters &selectors);

  ProductTree(const Tables &tables, const SelectorKeys &keys);
  SpacedValues evaluate(std::span<const Glwe> accumulators) const override;

private:
  struct Level {
    std::size_t input;
    unsigned bits;
    /// How many values are left after it.
    std::size_t survivors;
  };
  /// One for each input with more than one value.
  static std::vector<Level> levelsOf(const std::vector<unsigned> &sizes, std::size_t outputs);

  SpacedValues multiplyEntries(std::span<const Glwe> accumulators) const;
  Selectors monomial(unsigned bits, std::span<const Glwe> accumulators) const;
  SpacedValues narrow(SpacedValues values, const Level &level, const GadgetKey &monomial) const;

  const SelectorKeys &keys;
  std::vector<Level> levels;
  /// For each ciphertext that the first level gives, a polynomial for each value of its input.
  Spectra entries;
  std::size_t firstCiphertexts;
};

} // namespace luthier
