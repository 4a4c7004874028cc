#pragma once

#include "compiler/analysis/Target.h"

namespace luthier {

/// No sum that a lookup reads has more terms, so its noise can always be cured term by term.
inline constexpr size_t maxTermsPerSum = 16;

/// The noise of a lookup with one output, the quietest digit there is.
inline double quietestVariance(const Scheme &scheme) {
  return varianceOf(scheme.lookupNoise({{2}, {{0, 1}}}).front());
}

/// The most noise that a selection's choices may have. Its result must at least be fit to refresh;
/// one that spans the padding bit cannot be refreshed, and must leave room for the rest of a sum.
class ChoiceBudget {
public:
  explicit ChoiceBudget(const Scheme &scheme);

  double forResult(lut::Range range) const { return range.size() > capacity ? wide : narrow; }

private:
  int64_t capacity;
  double narrow, wide;
};

/// What a scheme's noise lets the lowering ask of selections. Their choices are outputs of one
/// rotation, and the wider they are the noisier. If typical ones would each need a rotation of
/// their own, it is cheaper to select narrower ones.
class ChoiceLimits {
public:
  explicit ChoiceLimits(const Scheme &scheme) : target(scheme) {}

  const Scheme &scheme() const { return target; }
  /// How many bits of a table a choice may hold.
  unsigned bits();
  /// Whether a choice may add the low digit of one product to the high digit of another.
  bool addsProducts();

private:
  const Scheme &target;
  std::optional<unsigned> knownBits;
  std::optional<bool> knownToAddProducts;
};

} // namespace luthier
