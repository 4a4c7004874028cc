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

/// Owns transformed polynomials, in groups. Those of a group are interleaved, to be used together.
template <class Memory>
class BasicSpectra {
public:
  BasicSpectra() = default;
  BasicSpectra(std::size_t groups, std::size_t groupSize, std::size_t degree, std::size_t tileSize)
      : groupSize(groupSize), tileSize(tileSize), tileStride(padded(groupSize) * tileSize),
        groupStride(padded(groupSize) * degree), storage(groups * groupStride) {}

  /// From `index` to the end of its group.
  MutableSpectra from(std::size_t index) {
    return {storage.data() + offset(index), tileSize, tileStride};
  }
  ConstSpectra from(std::size_t index) const {
    return {storage.data() + offset(index), tileSize, tileStride};
  }

private:
  /// An odd stride spreads one polynomial of a large group over all cache sets.
  static std::size_t padded(std::size_t count) { return count < 16 ? count : count | 1; }
  std::size_t offset(std::size_t index) const {
    return index / groupSize * groupStride + index % groupSize * tileSize;
  }

  std::size_t groupSize = 1, tileSize = 0, tileStride = 0, groupStride = 0;
  Buffer<double, Memory> storage;
};
using Spectra = BasicSpectra<PublicMemory>;

} // namespace luthier
