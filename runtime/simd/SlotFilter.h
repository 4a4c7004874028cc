#pragma once

#include "runtime/simd/Spectra.h"

#include <cstddef>

namespace luthier {

/// A finite impulse response filter along the slots, whose taps are matrices of spectra:
///
///     slot[j] <- the sum over t < taps of slot[j - t * stride] * tap[t]
///
/// A slot is `inputs` digit spectra. Its `outputs` results replace every (inputs / outputs)th one.
struct SlotFilter {
  std::size_t slots, taps, stride, inputs, outputs;

  /// Longer filters go through a second transform, along the slots.
  static constexpr std::size_t maxDirectTaps = 8;
  static constexpr std::size_t maxOverlap = 1024, maxInputs = 16;

  /// How far the filter reaches before slot 0.
  std::size_t halo() const { return (taps - 1) * stride; }
  bool isDirect() const { return taps <= maxDirectTaps; }
  /// How far it reads, though what lies beyond the halo counts for nothing. For a long filter this
  /// is a power of two, which must divide the slots.
  std::size_t overlap() const;
  /// Of the transform along the slots.
  std::size_t blockLength() const { return 4 * overlap(); }
  /// In tiles.
  std::size_t scratchSize() const;
};

/// Filters one tile of every slot in place; tiles are independent. `slots` starts at slot 0, after
/// its overlap, and `taps` holds each tap's matrix by rows.
void filterTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps, std::size_t tile,
                double *scratch);

} // namespace luthier
