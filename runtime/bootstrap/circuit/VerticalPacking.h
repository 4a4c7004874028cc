#pragma once

#include "runtime/bootstrap/circuit/LookupTree.h"
#include "runtime/bootstrap/circuit/Selectors.h"

namespace luthier {

/// Picks an entry by one selector for each bit. A polynomial holds all outputs of as many entries
/// as fit: the upper bits choose a polynomial by a tree of CMuxes, and the lower ones rotate it.
class VerticalPacking final : public LookupTree {
public:
  static TreeNoise noise(const Tables &tables, const SelectorParameters &selectors,
                         double rotationVariance);
  static double seconds(const Tables &tables, const SelectorParameters &selectors);

  VerticalPacking(const Tables &tables, const SelectorKeys &keys);
  SpacedValues evaluate(std::span<const Glwe> accumulators) const override;

private:
  struct Layout {
    explicit Layout(const Tables &tables);
    unsigned rotationBits, treeBits;
    /// One for each polynomial's worth of outputs.
    std::size_t trees;
  };

  /// One of the 2^height leaves from `first` on.
  Glwe choose(const Selectors &selectors, std::size_t first, unsigned height) const;

  const SelectorKeys &keys;
  Layout layout;
  std::vector<RotationStep> steps;
  std::vector<Glwe> leaves;
};

} // namespace luthier
