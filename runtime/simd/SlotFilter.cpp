// Long filters use overlap-save: each block of slots is transformed, multiplied by the transformed
// taps and transformed back, and the outputs that wrapped around the block are dropped.
//
// A point of a block is a run of tiles, one for each input, and a pass treats them all alike.
// Blocks are transformed where they lie, except for the overlap, which the next block still needs.
#include "runtime/simd/SlotFilter.h"

#include "runtime/support/Error.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/simd/SlotFilter.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/Butterflies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace luthier::HWY_NAMESPACE {
namespace {

/// A cyclic factor tree serves every shorter length too.
const Root *cyclicTree() {
  static const std::vector<Root> tree = factorTree(4 * SlotFilter::maxOverlap, 0);
  return tree.data();
}

/// The top of a cyclic tree, where the first root of each level is 1.
struct CyclicTop {
  template <int Level, int Node>
  HWY_INLINE auto operator()(Constant<Level>, Constant<Node>) const {
    if constexpr (Node == 0)
      return One{};
    else
      return subtree(Level, Node);
  }
  Subtree<passLevels> subtree;
};

/// Walks through memory ahead of its use, a tile at a time. Loops copy it, to keep it in registers.
struct Prefetcher {
  const Tile *next = nullptr, *end = nullptr;

  HWY_INLINE void advance() {
    if (next < end)
      prefetch<1, Cache::second>(next++);
  }
};

/// How far ahead, in tiles, a pass over a whole block fetches into the first-level cache.
constexpr std::size_t lookAhead = 2;

/// With `Width` outputs and `Digits` inputs for each. Where either is 0, it may be any number.
template <int Width, int Digits>
class TileFilter {
public:
  TileFilter(const SlotFilter &filter, Tile *slots, const Tile *taps, Tile *scratch)
      : filter(filter), slots(slots), taps(taps), overlap(filter.overlap()),
        digits(filter.inputs / filter.outputs), saved(scratch),
        spectrum(scratch + overlap * filter.inputs) {}

  HWY_NOINLINE void runDirect() {
    const std::size_t wrapping = filter.mirrored ? filter.halo() : 0;
    // The automorphism is hoisted: conjugating a spectrum conjugates its digits.
    for (Tile *tile = slots - wrapping * inputs(); tile < slots; ++tile) {
      const Tile last = tile[filter.slots * inputs()];
      *tile = {last.re, splat(0) - last.im};
    }
    // Slots go in runs, which share their loads of the taps.
    constexpr int run = Width ? passLevels : 1;
    std::size_t end = filter.slots;
    for (; end >= wrapping + run; end -= run)
      filterSlots<run>(slots + (end - run) * inputs());
    while (end-- > 0)
      filterSlots<1>(slots + end * inputs());
  }

  HWY_NOINLINE void runSelector(const Tile *low, unsigned lowBits, const std::uint32_t *exponent,
                                const Tile *nextTaps) {
    const Tile *const high = low + (1U << lowBits), *const end = taps + filter.taps * entries();
    Prefetcher prefetcher{nextTaps, nextTaps + filter.taps * entries()};
    for (Tile *cell = slots; cell < slots + filter.slots * inputs(); cell += inputs()) {
      prefetch<knownInputs, Cache::first>(cell + 8 * lookAhead * inputs());
      // Summing the taps first costs one product for each entry; the digits then meet one matrix.
      Tile matrix[Digits ? Width * Width * Digits : SlotFilter::maxInputs * SlotFilter::maxInputs];
      forEachEntry([&](std::size_t i) LUTHIER_INLINE { matrix[i] = taps[i]; });
      for (const Tile *tap = taps + entries(); tap < end; tap += entries(), ++exponent) {
        prefetcher.advance();
        const Tile monomial = low[*exponent & ((1U << lowBits) - 1)] * high[*exponent >> lowBits];
        forEachEntry([&](std::size_t i)
                         LUTHIER_INLINE { matrix[i] = multiplyAdd(monomial, tap[i], matrix[i]); });
      }
      multiplyCell(cell, matrix);
    }
  }

  void runBlocks(const Tile *nextTaps) {
    std::size_t end = filter.slots;
    const auto prefetchBlock = [&] {
      const Tile *last = slots + end * inputs() - (end == filter.slots ? 0 : overlap * inputs());
      const Tile *first =
          slots + (end - std::min(end, 3 * overlap)) * inputs() - overlap * inputs();
      ahead =
          end ? Prefetcher{first, last} : Prefetcher{nextTaps, nextTaps + filter.taps * entries()};
    };
    prefetchBlock();
    transformTaps();
    // From the top down, so that no block overwrites what a later one reads.
    while (end >= 3 * overlap) {
      end -= 3 * overlap;
      prefetchBlock();
      filterBlock<4>(slots + end * inputs());
    }
    // The first half of the spectrum is that of half the length, but for the scale.
    for (std::size_t i = 0; end && i < 2 * overlap * entries(); ++i)
      spectrum[i] = spectrum[i] * splat(2);
    while (end > 0) {
      end -= overlap;
      prefetchBlock();
      filterBlock<2>(slots + end * inputs());
    }
  }

private:
  /// The inputs, or a guess that is good enough to prefetch by.
  static constexpr int knownInputs = Digits ? Width * Digits : 6;

  HWY_INLINE std::size_t inputs() const { return outputs() * outputStride(); }
  HWY_INLINE std::size_t outputs() const { return Width ? Width : filter.outputs; }
  HWY_INLINE std::size_t outputStride() const { return Digits ? Digits : digits; }
  HWY_INLINE std::size_t entries() const { return inputs() * outputs(); }

  template <class Body>
  HWY_INLINE void forEachEntry(const Body &body) const {
    if constexpr (Digits > 0)
      unrolled<Width * Width * Digits>(body);
    else
      for (std::size_t i = 0; i < entries(); ++i)
        body(i);
  }

  HWY_INLINE void multiplyCell(Tile *cell, const Tile *matrix) const {
    Tile sums[Width ? Width : SlotFilter::maxInputs];
    for (std::size_t output = 0; output < outputs(); ++output)
      sums[output] = cell[0] * matrix[output];
    for (std::size_t input = 1; input < inputs(); ++input)
      for (std::size_t output = 0; output < outputs(); ++output)
        sums[output] = multiplyAdd(cell[input], matrix[input * outputs() + output], sums[output]);
    for (std::size_t output = 0; output < outputs(); ++output)
      cell[output * outputStride()] = sums[output];
  }

  /// Only a lone slot may reach before slot 0 through mirrored taps.
  template <int Run>
  HWY_INLINE void filterSlots(Tile *first) const {
    const std::size_t back = filter.stride * inputs(), count = filter.taps;
    prefetch<Run * knownInputs, Cache::first>(first - 8 * lookAhead * inputs() -
                                              (count - 1) * back);
    Tile sums[Run][Width ? Width : SlotFilter::maxInputs];
    const auto forEachSum = [&](const auto &body) LUTHIER_INLINE {
      const auto column = [&](std::size_t output) LUTHIER_INLINE {
        unrolled<Run>([&](auto slot) LUTHIER_INLINE { body(sums[slot][output], slot, output); });
      };
      unrolled<Width>(column);
      for (std::size_t output = Width; output < outputs(); ++output)
        column(output);
    };
    forEachSum([](Tile &sum, int, std::size_t) LUTHIER_INLINE { sum = zeroTile(); });
    const Tile *source = first;
    for (std::size_t tap = 0; tap < count; ++tap, source -= back) {
      const bool mirrored = Run == 1 && filter.mirrored && source < slots;
      const Tile *row = taps + (mirrored ? tap + count - 1 : tap) * entries();
      for (std::size_t input = 0; input < inputs(); ++input, row += outputs())
        forEachSum([&](Tile &sum, int slot, std::size_t output) LUTHIER_INLINE {
          sum = multiplyAdd(source[slot * inputs() + input], row[output], sum);
        });
    }
    forEachSum([&](Tile &sum, int slot, std::size_t output)
                   LUTHIER_INLINE { first[slot * inputs() + output * outputStride()] = sum; });
  }

  /// The top two levels only meet zeros, so each quarter starts from the taps themselves.
  HWY_NOINLINE void transformTaps() {
    const Vector scale = splat(0.25 / static_cast<double>(overlap));
    const std::size_t size = overlap * entries();
    Tile *padded = spectrum + 3 * size;
    const bool dense = filter.stride == 1 && filter.taps == overlap;
    const bool spills = filter.halo() == overlap;
    if (!dense) {
      std::fill_n(padded, size, zeroTile());
      for (std::size_t tap = 0; tap < filter.taps - (spills ? 1 : 0); ++tap)
        std::copy_n(taps + tap * entries(), entries(), padded + tap * filter.stride * entries());
    }
    const Tile *source = dense ? taps : padded;
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      // A tap at the overlap itself joins the first, as the power of i that it is in this quarter.
      const Tile turn = splat(quarter % 2 ? -tree[2 + quarter / 2] : tree[2 + quarter / 2]);
      for (std::size_t i = 0; spills && i < entries(); ++i)
        padded[i] = multiplyAdd(taps[(filter.taps - 1) * entries() + i], turn, taps[i]);
      transformTapsBelow(4 + quarter, overlap, spectrum + quarter * size,
                         [=](std::size_t i) LUTHIER_INLINE {
                           prefetch<1, Cache::first>(source + i + lookAhead);
                           return source[i] * scale;
                         });
    }
  }

  template <class Load>
  void transformTapsBelow(std::size_t node, std::size_t points, Tile *data, const Load &load) {
    const int taken = firstPassLevels(std::countr_zero(points));
    Prefetcher prefetcher = ahead;
    withConstant<1, passLevels>(taken, [&](auto levels) LUTHIER_INLINE {
      pass<levels, false>(points * entries(), Subtree<levels>(tree, node), load, writer(data),
                          [&]() LUTHIER_INLINE { prefetcher.advance(); });
    });
    ahead = prefetcher;
    const std::size_t part = points >> taken;
    for (std::size_t child = 0; part > 1 && child < std::size_t{1} << taken; ++child)
      transformTapsBelow((node << taken) + child, part, data + child * part * entries(),
                         reader(data + child * part * entries()));
  }

  /// A block of `Overlaps` times the overlap, whose first output is at `first`.
  template <int Overlaps>
  HWY_NOINLINE void filterBlock(Tile *first) {
    constexpr int savedLegs = passSize / Overlaps;
    const std::size_t points = Overlaps * overlap / passSize, leg = points * inputs();
    Tile *const block = first - savedLegs * leg, *const side = saved;
    const auto workingLeg = [=](int index) LUTHIER_INLINE {
      return (index < savedLegs ? side : block) + index * leg;
    };
    const CyclicTop top{{tree, 1}};
    Prefetcher prefetcher = ahead;
    for (std::size_t column = 0; column < leg; ++column) {
      Tile x[passSize];
      prefetcher.advance();
      unrolled<passSize>([&](auto i) LUTHIER_INLINE {
        prefetch<1, Cache::first>(block + i * leg + column + lookAhead);
        x[i] = block[i * leg + column];
      });
      butterflies<passLevels, false>(x, top);
      unrolled<passSize>([&](auto i) LUTHIER_INLINE { workingLeg(i)[column] = x[i]; });
    }
    ahead = prefetcher;
    for (std::size_t i = 0; i < passSize; ++i)
      filterBelow(passSize + i, points, workingLeg(i), spectrum + i * points * entries());
    prefetcher = ahead;
    for (std::size_t column = 0; column < leg; column += outputStride()) {
      Tile x[passSize];
      prefetcher.advance();
      unrolled<passSize>([&](auto i) LUTHIER_INLINE {
        prefetch<1, Cache::first>(workingLeg(i) + column + lookAhead);
        x[i] = workingLeg(i)[column];
      });
      butterflies<passLevels, true>(x, top);
      unrolled<passSize>([&](auto i) LUTHIER_INLINE {
        if constexpr (i >= savedLegs)
          block[i * leg + column] = x[i];
      });
    }
    ahead = prefetcher;
  }

  /// Transforms the points below a node, multiplies them by `matrices` and transforms them back.
  HWY_NOINLINE void filterBelow(std::size_t node, std::size_t points, Tile *data,
                                const Tile *matrices) {
    const int total = std::countr_zero(points);
    if (total <= passLevels) {
      withConstant<1, passLevels>(total, [&](auto levels) LUTHIER_INLINE {
        filterLeaves<levels>(node, 1, data, matrices);
      });
      return;
    }
    const int taken = firstPassLevels(total - passLevels);
    const std::size_t part = points >> taken, children = std::size_t{1} << taken;
    innerPass<false>(node, taken, points * inputs(), data, 1);
    if (part == passSize)
      filterLeaves<passLevels>(node << taken, children, data, matrices);
    else
      for (std::size_t i = 0; i < children; ++i)
        filterBelow((node << taken) + i, part, data + i * part * inputs(),
                    matrices + i * part * entries());
    innerPass<true>(node, taken, points * outputs(), data, outputStride());
  }

  template <bool Inverse>
  HWY_INLINE void innerPass(std::size_t node, int taken, std::size_t size, Tile *data,
                            std::size_t stride) {
    Prefetcher prefetcher = ahead;
    withConstant<1, passLevels>(taken, [&](auto levels) LUTHIER_INLINE {
      pass<levels, Inverse>(size, Subtree<levels>(tree, node), reader(data, stride),
                            writer(data, stride), [&]() LUTHIER_INLINE { prefetcher.advance(); });
    });
    ahead = prefetcher;
  }

  template <int Levels>
  HWY_NOINLINE void filterLeaves(std::size_t node, std::size_t count, Tile *data,
                                 const Tile *matrices) {
    constexpr std::size_t points = 1 << Levels;
    Prefetcher prefetcher = ahead;
    // The products alone would wait for their matrices, so the passes around them fetch those.
    const Tile *soon = matrices + points * entries() / 2;
    const auto tick = [&]() LUTHIER_INLINE {
      prefetcher.advance();
      prefetch<points * Width / 2, Cache::first>(soon);
      soon += points * Width / 2;
    };
    for (std::size_t leaf = 0; leaf < count; ++leaf) {
      const Subtree<Levels> roots(tree, node + leaf);
      Tile *cells = data + leaf * points * inputs();
      pass<Levels, false>(points * inputs(), roots, reader(cells), writer(cells), tick);
      for (std::size_t point = 0; point < points; ++point, matrices += entries())
        multiplyCell(cells + point * inputs(), matrices);
      pass<Levels, true>(points * outputs(), roots, reader(cells, outputStride()),
                         writer(cells, outputStride()), tick);
    }
    ahead = prefetcher;
  }

  const SlotFilter filter;
  Tile *const slots;
  const Tile *const taps;
  const std::size_t overlap, digits;
  Tile *const saved, *const spectrum;
  const Root *const tree = cyclicTree();
  Prefetcher ahead;
};

/// Calls `run(kernel, nextTaps)`.
template <class Run>
void withKernel(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps, std::size_t tile,
                double *scratch, const Run &run) {
  const auto runWidth = [&](auto width, auto digits) HWY_ATTR {
    TileFilter<width, digits> kernel(filter, tilesAt(slots.data + tile * slots.tileStride),
                                     tilesAt(taps.data + tile * taps.tileStride), tilesAt(scratch));
    run(kernel, tilesAt(taps.data + (tile + 1) * taps.tileStride));
  };
  if (filter.outputs > 3)
    runWidth(Constant<0>{}, Constant<0>{});
  else
    withConstant<2, 3>(static_cast<int>(filter.outputs), [&](auto width) HWY_ATTR {
      withConstant<0, 1>(filter.inputs == filter.outputs,
                         [&](auto digits) HWY_ATTR { runWidth(width, digits); });
    });
}

} // namespace

void filterOneTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps,
                   std::size_t tile, double *scratch) {
  withKernel(filter, slots, taps, tile, scratch, [&](auto &kernel, const Tile *nextTaps) HWY_ATTR {
    if (filter.isDirect())
      kernel.runDirect();
    else
      kernel.runBlocks(nextTaps);
  });
}

void selectOneTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps,
                   std::size_t tile, const Monomials &monomials, const std::uint32_t *exponents) {
  const ConstSpectra factors = monomials.factors.from(0);
  withKernel(filter, slots, taps, tile, nullptr, [&](auto &kernel, const Tile *nextTaps) HWY_ATTR {
    kernel.runSelector(tilesAt(factors.data + tile * factors.tileStride), monomials.lowBits,
                       exponents, nextTaps);
  });
}

} // namespace luthier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace luthier {

HWY_EXPORT(filterOneTile);
HWY_EXPORT(selectOneTile);

namespace {

void check(const SlotFilter &filter) {
  if (filter.outputs < 2 || filter.inputs % filter.outputs ||
      filter.inputs > SlotFilter::maxInputs || filter.halo() > filter.slots ||
      (!filter.isDirect() && (filter.mirrored || filter.overlap() > SlotFilter::maxOverlap ||
                              filter.slots % filter.overlap())))
    throw Error("cannot filter {} slots of {} spectra with {} taps", filter.slots, filter.inputs,
                filter.taps);
}

} // namespace

std::size_t SlotFilter::overlap() const { return isDirect() ? halo() : std::bit_ceil(halo()); }

std::size_t SlotFilter::scratchSize() const {
  return isDirect() ? 0 : overlap() * inputs + blockLength() * inputs * outputs;
}

void filterTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps, std::size_t tile,
                double *scratch) {
  check(filter);
  HWY_DYNAMIC_DISPATCH(filterOneTile)(filter, slots, taps, tile, scratch);
}

Monomials::Monomials(const Transform &transform) : lowBits(std::bit_width(transform.degree()) / 2) {
  const std::size_t degree = transform.degree(), low = std::size_t{1} << lowBits;
  const std::size_t count = low + 2 * degree / low;
  factors = transform.allocate(count);
  Buffer<double> monomial(degree);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t exponent = i < low ? i : (i - low) * low;
    monomial[exponent % degree] = exponent < degree ? 1 : -1;
    transform.forwardIntegers(monomial.data(), factors.from(i));
    monomial[exponent % degree] = 0;
  }
}

void selectTile(const SlotFilter &filter, MutableSpectra slots, ConstSpectra taps, std::size_t tile,
                const Monomials &monomials, std::span<const std::uint32_t> exponents) {
  check(filter);
  HWY_DYNAMIC_DISPATCH(selectOneTile)(filter, slots, taps, tile, monomials, exponents.data());
}

} // namespace luthier
#endif
