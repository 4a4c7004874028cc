#pragma once

#include "runtime/support/Buffer.h"

#include <cstddef>

namespace luthier {

/// Transformed polynomials, interleaved by tile. A tile is one vector of real parts and one of
/// imaginary parts, so its size and the order of frequencies depend on the SIMD target.
template <class Double>
struct SpectraRef {
  Double *data;
  /// In doubles, from one polynomial to the next, and from one tile to the next.
  std::size_t tileSize, tileStride;

  /// The polynomials from `index` on.
  SpectraRef from(std::size_t index) const {
    return {data + index * tileSize, tileSize, tileStride};
  }
  operator SpectraRef<const double>() const { return {data, tileSize, tileStride}; }
};
using MutableSpectra = SpectraRef<double>;
using ConstSpectra = SpectraRef<const double>;

/// Owns `count` transformed polynomials.
template <class Memory>
class BasicSpectra {
public:
  BasicSpectra() = default;
  BasicSpectra(std::size_t count, std::size_t degree, std::size_t tileSize)
      : tileSize(tileSize), tileStride((count | 1) * tileSize), storage((count | 1) * degree) {}

  MutableSpectra from(std::size_t index) {
    return MutableSpectra{storage.data(), tileSize, tileStride}.from(index);
  }
  ConstSpectra from(std::size_t index) const {
    return ConstSpectra{storage.data(), tileSize, tileStride}.from(index);
  }

private:
  // An odd number of tiles in the stride spreads a polynomial over all cache sets.
  std::size_t tileSize = 0, tileStride = 0;
  Buffer<double, Memory> storage;
};
using Spectra = BasicSpectra<PublicMemory>;

} // namespace luthier
