// The vector type of all kernels. Highway includes this file once for each target.
#if defined(LUTHIER_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUTHIER_VECTOR_INL_H
#undef LUTHIER_VECTOR_INL_H
#else
#define LUTHIER_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>

/// For lambdas, which must be inlined to keep their vectors in registers.
#define LUTHIER_INLINE HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace luthier::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Doubles>;
constexpr std::size_t lanes = hn::MaxLanes(Doubles{});
constexpr std::size_t cacheLine = 64;

HWY_INLINE Vector splat(double value) { return hn::Set(Doubles{}, value); }
HWY_INLINE Vector load(const double *data) { return hn::LoadU(Doubles{}, data); }
HWY_INLINE void store(Vector vector, double *data) { hn::StoreU(vector, Doubles{}, data); }

/// The nearest integer, for magnitudes below 2^51. Without a rounding instruction, adding a large
/// constant does it with no branch.
HWY_INLINE Vector nearest(Vector x) {
  if constexpr (HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SCALAR)
    return (x + splat(0x1.8p52)) - splat(0x1.8p52);
  else
    return hn::Round(x);
}

/// Modulo 1, into [-1/2, 1/2].
HWY_INLINE Vector reduce(Vector x) { return x - nearest(x); }

} // namespace luthier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
