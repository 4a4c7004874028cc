// Long filters use overlap-save: each block of slots is transformed, multiplied by the transformed
// taps and transformed back, and the outputs that wrapped around the block are dropped.
#include "runtime/simd/SlotFilter.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/simd/SlotFilter.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/Butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace luthier::HWY_NAMESPACE {
namespace {

constexpr std::size_t maxBlockLength = 4096, maxInputs = 16;

/// A cyclic factor tree serves every shorter length too.
const Root *cyclicTree() {
  static const std::vector<Root> tree = factorTree(maxBlockLength, 0);
  return tree.data();
}

/// The top of a cyclic tree, where the first root of each level is 1.
template <int Levels>
struct CyclicTop {
  template <int Level, int Node>
  HWY_INLINE auto operator()(Constant<Level>, Constant<Node>) const {
    if constexpr (Node == 0)
      return One{};
    else
      return subtree(Level, Node);
  }
  Subtree<Levels> subtree;
};

/// Walks through memory ahead of its use, a few lines at a time.
struct Prefetcher {
  const char *next = nullptr, *end = nullptr;

  template <std::size_t Tiles>
  HWY_INLINE void advance() {
    if (next >= end)
      return;
    for (std::size_t line = 0; line < (Tiles * sizeof(Tile) + cacheLine - 1) / cacheLine; ++line)
      __builtin_prefetch(next + line * cacheLine, 0, 2);
    next += Tiles * sizeof(Tile);
  }
};

/// With `Width` inputs and outputs, or any shape if that is 0.
template <int Width>
class TileFilter {
public:
  TileFilter(const SlotFilter &filter, Tile *slots, const Tile *taps, Tile *scratch)
      : filter(filter), slots(slots), taps(taps), work(scratch),
        spectrum(scratch + filter.inputs * streamSize()) {}

  void runDirect() {
    const auto back = static_cast<std::ptrdiff_t>(filter.stride * inputs());
    for (std::size_t slot = filter.slots; slot-- > 0;) {
      Tile *cell = slots + slot * inputs();
      Tile sums[Width ? Width : maxInputs];
      for (std::size_t output = 0; output < outputs(); ++output)
        sums[output] = zeroTile();
      const Tile *source = cell, *entry = taps;
      for (std::size_t tap = 0; tap < filter.taps; ++tap, source -= back)
        for (std::size_t input = 0; input < inputs(); ++input)
          for (std::size_t output = 0; output < outputs(); ++output)
            sums[output] = multiplyAdd(source[input], *entry++, sums[output]);
      for (std::size_t output = 0; output < outputs(); ++output)
        cell[output * outputStride()] = sums[output];
    }
  }

  void runBlocks(const Tile *nextSlots, const Tile *nextTaps) {
    const std::size_t halo = filter.halo();
    std::size_t length = filter.blockLength(), end = filter.slots;
    const auto blockBefore = [&](const Tile *row, std::size_t last) {
      const std::size_t first = last - std::min(last, filter.blockLength() - halo);
      return Prefetcher{reinterpret_cast<const char *>(row + first * inputs() - halo * inputs()),
                        reinterpret_cast<const char *>(row + last * inputs())};
    };
    ahead = blockBefore(slots, end);
    transformTaps();
    // From the top down, so that no block overwrites what a later one reads.
    while (end > 0) {
      for (; length / 2 >= std::max(end + halo, 2 * passSize); length /= 2)
        // The first half of the spectrum is that of half the length, but for the scale.
        for (std::size_t i = 0; i < length / 2 * inputs() * outputs(); ++i)
          spectrum[i] = spectrum[i] * splat(2);
      const std::size_t count = std::min(end, length - halo);
      end -= count;
      ahead = end ? blockBefore(slots, end)
                  : Prefetcher{reinterpret_cast<const char *>(nextTaps),
                               reinterpret_cast<const char *>(nextTaps +
                                                              filter.taps * inputs() * outputs())};
      filterBlock(slots + end * inputs() - halo * inputs(), length, halo + count);
    }
  }

private:
  HWY_INLINE std::size_t inputs() const { return Width ? Width : filter.inputs; }
  HWY_INLINE std::size_t outputs() const { return Width ? Width : filter.outputs; }
  HWY_INLINE std::size_t outputStride() const { return inputs() / outputs(); }
  std::size_t streamSize() const { return filter.blockLength() + passSize; }

  /// Leaves the spectrum as [leaf][matrix entry][point of the leaf], in the order of its use.
  void transformTaps() {
    const std::size_t entries = inputs() * outputs(), length = filter.blockLength();
    const std::size_t size = std::max(std::bit_ceil(filter.halo() + 1), 2 * passSize);
    const Vector scale = splat(1 / static_cast<double>(length));
    Tile *padded = work + size;
    for (std::size_t entry = 0; entry < entries; ++entry) {
      std::fill_n(padded, size, zeroTile());
      for (std::size_t tap = 0; tap < filter.taps; ++tap)
        padded[tap * filter.stride] = taps[tap * entries + entry] * scale;
      // The levels above `size` only meet zeros, so each subtree starts from the taps themselves.
      for (std::size_t part = 0; part < length / size; ++part)
        transformTapsBelow(length / size + part, size, padded, work,
                           spectrum + part * size * entries + entry * passSize);
    }
  }

  void transformTapsBelow(std::size_t node, std::size_t size, const Tile *from, Tile *to,
                          Tile *out) {
    const std::size_t entries = inputs() * outputs();
    const int taken = firstPassLevels(std::countr_zero(size) - passLevels);
    withConstant<1, passLevels>(taken, [&](auto levels) LUTHIER_INLINE {
      pass<levels, false>(size, Subtree<levels>(tree, node), reader(from), writer(to));
    });
    const std::size_t part = size >> taken;
    Prefetcher prefetcher = ahead;
    for (std::size_t child = 0; child < std::size_t{1} << taken; ++child) {
      Tile *data = to + child * part, *target = out + child * part * entries;
      if (part > passSize) {
        transformTapsBelow((node << taken) + child, part, data, data, target);
        prefetcher = ahead;
        continue;
      }
      prefetcher.advance<3>();
      pass<passLevels, false>(passSize, Subtree<passLevels>(tree, (node << taken) + child),
                              reader(data), writer(target));
    }
    ahead = prefetcher;
  }

  /// Only the first `used` of the block's slots exist.
  void filterBlock(Tile *block, std::size_t length, std::size_t used) {
    const std::size_t halo = filter.halo(), streams = streamSize(), width = inputs();
    const int taken = firstPassLevels(std::countr_zero(length) - passLevels);
    withConstant<1, passLevels>(taken, [&](auto levels) LUTHIER_INLINE {
      const CyclicTop<levels> top{{tree, 1}};
      for (std::size_t input = 0; input < inputs(); ++input)
        pass<levels, false>(
            length, top,
            [=](std::size_t slot)
                LUTHIER_INLINE { return slot < used ? block[slot * width + input] : zeroTile(); },
            writer(work + input * streams));
    });
    filterChildren(1, taken, length, 0);
    withConstant<1, passLevels>(taken, [&](auto levels) LUTHIER_INLINE {
      const CyclicTop<levels> top{{tree, 1}};
      for (std::size_t output = 0; output < outputs(); ++output) {
        Tile *target = block + output * outputStride();
        pass<levels, true>(length, top, reader(work + output * streams),
                           [=](std::size_t slot, Tile tile) LUTHIER_INLINE {
                             if (slot - halo < used - halo)
                               target[slot * width] = tile;
                           });
      }
    });
  }

  /// Filters the subtrees `levels` below a node, which holds `size` points from `offset` on.
  void filterChildren(std::size_t node, int levels, std::size_t size, std::size_t offset) {
    const std::size_t part = size >> levels, first = node << levels;
    if (part == passSize) {
      filterLeaves(first, std::size_t{1} << levels, offset);
      return;
    }
    const int taken = firstPassLevels(std::countr_zero(part) - passLevels);
    for (std::size_t child = 0; child < std::size_t{1} << levels; ++child) {
      innerPass<false>(first + child, taken, part, offset + child * part, inputs());
      filterChildren(first + child, taken, part, offset + child * part);
      innerPass<true>(first + child, taken, part, offset + child * part, outputs());
    }
  }

  template <bool Inverse>
  void innerPass(std::size_t node, int taken, std::size_t size, std::size_t offset,
                 std::size_t count) {
    const std::size_t streams = streamSize();
    Tile *data = work + offset;
    withConstant<1, passLevels>(taken, [&](auto levels) LUTHIER_INLINE {
      const Subtree<levels> roots(tree, node);
      for (std::size_t stream = 0; stream < count; ++stream, data += streams)
        pass<levels, Inverse>(size, roots, reader(data), writer(data));
    });
  }

  void filterLeaves(std::size_t node, std::size_t count, std::size_t offset) {
    const std::size_t streams = streamSize();
    const Tile *entry = spectrum + offset * inputs() * outputs();
    Prefetcher prefetcher = ahead;
    Tile *data = work + offset;
    for (std::size_t leaf = 0; leaf < count; ++leaf, data += passSize) {
      Tile points[Width ? Width : maxInputs][passSize];
      for (std::size_t input = 0; input < inputs(); ++input) {
        prefetcher.advance<passSize / 2>();
        pass<passLevels, false>(passSize, Subtree<passLevels>(tree, node + leaf),
                                reader(data + input * streams), writer(points[input]));
      }
      for (std::size_t output = 0; output < outputs(); ++output) {
        prefetcher.advance<passSize / 2>();
        const Tile *column = entry + output * passSize;
        pass<passLevels, true>(
            passSize, Subtree<passLevels>(tree, node + leaf),
            [&](std::size_t point) LUTHIER_INLINE {
              Tile sum = points[0][point] * column[point];
              for (std::size_t input = 1; input < inputs(); ++input)
                sum = multiplyAdd(points[input][point],
                                  column[input * outputs() * passSize + point], sum);
              return sum;
            },
            writer(data + output * streams));
      }
      entry += inputs() * outputs() * passSize;
    }
    ahead = prefetcher;
  }

  const SlotFilter filter;
  Tile *const slots;
  const Tile *const taps;
  Tile *const work, *const spectrum;
  const Root *const tree = cyclicTree();
  Prefetcher ahead;
};

} // namespace

void filterOneTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps,
                   std::size_t tile, double *scratch) {
  const auto run = [&](auto width) HWY_ATTR {
    TileFilter<width> kernel(filter, tilesAt(slots.data + tile * slots.tileStride),
                             tilesAt(taps.data + tile * taps.tileStride), tilesAt(scratch));
    if (filter.isDirect())
      kernel.runDirect();
    else
      kernel.runBlocks(tilesAt(slots.data + (tile + 1) * slots.tileStride),
                       tilesAt(taps.data + (tile + 1) * taps.tileStride));
  };
  if (filter.inputs == filter.outputs && filter.inputs <= 3)
    withConstant<2, 3>(static_cast<int>(filter.inputs), run);
  else
    run(Constant<0>{});
}

} // namespace luthier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace luthier {

HWY_EXPORT(filterOneTile);

std::size_t SlotFilter::blockLength() const { return 4 * std::bit_ceil(halo() + 1); }

std::size_t SlotFilter::scratchSize() const {
  return isDirect() ? 0 : inputs * (blockLength() + 8) + inputs * outputs * blockLength();
}

void filterTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps, std::size_t tile,
                double *scratch) {
  HWY_DYNAMIC_DISPATCH(filterOneTile)(filter, slots, taps, tile, scratch);
}

} // namespace luthier
#endif
