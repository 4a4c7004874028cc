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

  /// How far the filter reads before slot 0.
  std::size_t halo() const { return (taps - 1) * stride; }
  bool isDirect() const { return taps <= maxDirectTaps; }
  /// Of the transform along the slots: overlap wastes at most a quarter of it.
  std::size_t blockLength() const;
  /// In tiles.
  std::size_t scratchSize() const;
};

/// Filters one tile of every slot in place; tiles are independent. `slots` starts at slot 0, after
/// its halo, and `taps` holds each tap's matrix by rows. Meanwhile it prefetches the following
/// tile.
void filterTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps, std::size_t tile,
                double *scratch);

} // namespace luthier
