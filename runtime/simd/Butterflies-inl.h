// Complex vectors and the butterfly passes that both transforms are made of. Highway includes this
// file once for each target.
#if defined(LUTHIER_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUTHIER_BUTTERFLIES_INL_H
#undef LUTHIER_BUTTERFLIES_INL_H
#else
#define LUTHIER_BUTTERFLIES_INL_H
#endif

#include "runtime/simd/Roots.h"
#include "runtime/simd/Vector-inl.h"

#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace luthier::HWY_NAMESPACE {

/// The levels that one pass can keep in registers.
constexpr int passLevels = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64 ? 3 : 2;
constexpr std::size_t passSize = std::size_t{1} << passLevels;

struct Tile {
  Vector re, im;
};

enum class Cache { first = 3, second = 2 };

template <int Tiles, Cache Level>
HWY_INLINE void prefetch(const Tile *tiles) {
#pragma unroll
  for (std::size_t offset = 0; offset < Tiles * sizeof(Tile); offset += cacheLine)
    __builtin_prefetch(reinterpret_cast<const char *>(tiles) + offset, 0, static_cast<int>(Level));
}

HWY_INLINE Tile *tilesAt(double *data) { return reinterpret_cast<Tile *>(data); }
HWY_INLINE const Tile *tilesAt(const double *data) { return reinterpret_cast<const Tile *>(data); }

HWY_INLINE Tile zeroTile() { return {splat(0), splat(0)}; }
HWY_INLINE Tile splat(Root root) { return {splat(root.real()), splat(root.imag())}; }
HWY_INLINE Tile operator+(Tile a, Tile b) { return {a.re + b.re, a.im + b.im}; }
HWY_INLINE Tile operator-(Tile a, Tile b) { return {a.re - b.re, a.im - b.im}; }
HWY_INLINE Tile operator*(Tile a, Vector scale) { return {a.re * scale, a.im * scale}; }
HWY_INLINE Tile operator*(Tile a, Tile b) {
  return {hn::NegMulAdd(a.im, b.im, a.re * b.re), hn::MulAdd(a.im, b.re, a.re * b.im)};
}
HWY_INLINE Tile timesConjugate(Tile a, Tile b) {
  return {hn::MulAdd(a.im, b.im, a.re * b.re), hn::NegMulAdd(a.re, b.im, a.im * b.re)};
}
HWY_INLINE Tile multiplyAdd(Tile a, Tile b, Tile sum) {
  return {hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, sum.re)),
          hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, sum.im))};
}

/// Stands for a root known to be 1.
struct One {};
HWY_INLINE Tile operator*(Tile a, One) { return a; }
HWY_INLINE Tile timesConjugate(Tile a, One) { return a; }

template <int Value>
using Constant = std::integral_constant<int, Value>;

/// Calls `body` with each of the constants 0 to Count - 1.
template <int Count, class Body>
HWY_INLINE void unrolled(const Body &body) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(body);
    body(Constant<Count - 1>{});
  }
}

/// Calls `body` with `value` as a constant. It must lie in [Least, Most].
template <int Least, int Most, class Body>
HWY_INLINE void withConstant(int value, const Body &body) {
  if constexpr (Least == Most)
    body(Constant<Most>{});
  else if (value == Most)
    body(Constant<Most>{});
  else
    withConstant<Least, Most - 1>(value, body);
}

/// A quarter turn multiplies the root by i, which costs nothing.
template <bool Inverse, bool QuarterTurn, class RootType>
HWY_INLINE void butterfly(Tile &low, Tile &high, RootType root) {
  const Tile a = low;
  if constexpr (Inverse) {
    low = a + high;
    high = timesConjugate(QuarterTurn ? Tile{a.im - high.im, high.re - a.re} : a - high, root);
  } else {
    const Tile b = high * root;
    low = QuarterTurn ? Tile{a.re - b.im, a.im + b.re} : a + b;
    high = QuarterTurn ? Tile{a.re + b.im, a.im - b.re} : a - b;
  }
}

/// `Levels` levels on 2^Levels tiles. `roots(level, node)` is asked only for even nodes.
template <int Levels, bool Inverse, class Roots>
HWY_INLINE void butterflies(Tile *x, const Roots &roots) {
  unrolled<Levels>([&](auto step) LUTHIER_INLINE {
    constexpr int level = Inverse ? Levels - 1 - step : step, half = 1 << (Levels - 1 - level);
    unrolled<1 << (Levels - 1)>([&](auto pair) LUTHIER_INLINE {
      constexpr int node = pair / half, low = 2 * half * node + pair % half;
      butterfly<Inverse, node % 2 == 1>(x[low], x[low + half],
                                        roots(Constant<level>{}, Constant<node & ~1>{}));
    });
  });
}

/// Where a subtree keeps the root of an even node: levels 0, 1, 2 and 2 at 0, 1, 2 and 3.
constexpr int rootIndex(int level, int node) { return ((1 << level) + node) / 2; }

/// The roots below one node of a factor tree, the same in every lane.
template <int Levels>
struct Subtree {
  HWY_INLINE Subtree(const Root *tree, std::size_t top) {
    for (int level = 0; level < Levels; ++level)
      for (int node = 0; node < 1 << level; node += 2)
        roots[rootIndex(level, node)] = splat(tree[(top << level) + node]);
  }
  HWY_INLINE Tile operator()(int level, int node) const { return roots[rootIndex(level, node)]; }
  Tile roots[Levels ? 1 << (Levels - 1) : 1];
};

/// `Levels` levels on `size` tiles, which `load(index)` gives and `store(index, tile)` takes.
/// `tick` is called between groups, to spread prefetches evenly over the arithmetic.
template <int Levels, bool Inverse, class Roots, class Load, class Store, class Tick>
HWY_INLINE void pass(std::size_t size, const Roots &roots, const Load &load, const Store &store,
                     const Tick &tick) {
  const std::size_t stride = size >> Levels;
  for (std::size_t first = 0; first < stride; ++first) {
    Tile x[1 << Levels];
    tick();
    unrolled<1 << Levels>([&](auto i) LUTHIER_INLINE { x[i] = load(first + i * stride); });
    if constexpr (Levels > 0)
      butterflies<Levels, Inverse>(x, roots);
    unrolled<1 << Levels>([&](auto i) LUTHIER_INLINE { store(first + i * stride, x[i]); });
  }
}

HWY_INLINE void idle() {}

HWY_INLINE auto reader(const Tile *tiles, std::size_t stride = 1) {
  return [=](std::size_t index) LUTHIER_INLINE { return tiles[index * stride]; };
}
HWY_INLINE auto writer(Tile *tiles, std::size_t stride = 1) {
  return [=](std::size_t index, Tile tile) LUTHIER_INLINE { tiles[index * stride] = tile; };
}

/// How many of `levels` the first pass takes, so that the passes are few and even.
constexpr int firstPassLevels(int levels) {
  const int passes = (levels + passLevels - 1) / passLevels;
  return passes ? (levels + passes - 1) / passes : 0;
}

} // namespace luthier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
