#pragma once

#include <cstddef>

namespace luthier {

/// The noise of a table's output. A selector's rows hold a blind rotation's noise in only a few
/// coefficients, and each of those is multiplied by a sum of digits. Such a product of two
/// Gaussians has an exponential tail, which a variance alone does not bound.
struct TreeNoise {
  double gaussian = 0;
  /// How many such products there are, and the largest variance of one.
  double products = 0, productVariance = 0;

  TreeNoise &operator+=(const TreeNoise &other);
  /// Allows for this many outputs having the very same noise, as equal tables do that lie in the
  /// same coefficients of different ciphertexts.
  void share(std::size_t outputs);
  double variance() const { return gaussian + products * productVariance; }

  /// The variance of a Gaussian that may stand in for this noise in Chernoff's bound. It holds for
  /// any tilt whose square, times that variance, is at most `exposure`.
  double equivalentVariance(double exposure) const;
};

} // namespace luthier
