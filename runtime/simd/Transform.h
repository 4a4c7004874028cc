#pragma once

#include "runtime/scheme/Parameters.h"
#include "runtime/simd/Spectra.h"

#include <cstddef>

namespace luthier {

/// The negacyclic transform of polynomials modulo X^degree + 1, on one SIMD target.
///
/// Torus coefficients are doubles in [-1/2, 1/2]. A product is the inverse of a torus spectrum
/// times an integer spectrum; the torus side carries the inverse's scale factor. No method branches
/// on, or indexes by, a coefficient.
class Transform {
public:
  static constexpr std::size_t minDegree = 128, maxDegree = 16384;
  /// Bounds the stack that any method leaves coefficients on.
  static constexpr std::size_t stackBytes = 4 * maxDegree * sizeof(double);

  /// For the active target. The reference stays valid for good.
  static const Transform &forDegree(std::size_t degree);
  virtual ~Transform() = default;

  std::size_t degree() const { return polynomialDegree; }
  std::size_t tileSize() const { return doublesPerTile; }
  std::size_t tiles() const { return polynomialDegree / doublesPerTile; }

  template <class Memory = PublicMemory>
  BasicSpectra<Memory> allocate(std::size_t groupSize, std::size_t groups = 1) const {
    return {groups, groupSize, polynomialDegree, doublesPerTile};
  }

  virtual void forwardTorus(const double *torus, MutableSpectra out) const = 0;
  virtual void forwardIntegers(const double *integers, MutableSpectra out) const = 0;
  /// Transforms the `gadget.levels` signed digits of `torus`, the most significant first.
  virtual void decompose(const double *torus, Gadget gadget, MutableSpectra out) const = 0;

  /// Decomposes (X^exponent - 1) * torus.
  virtual void decomposeDifference(const double *torus, std::size_t exponent, Gadget gadget,
                                   MutableSpectra out) const = 0;

  /// Reduces the result modulo 1.
  virtual void inverse(ConstSpectra in, double *torus) const = 0;
  virtual void inverseAdd(ConstSpectra in, double *torus) const = 0;

  /// In place: the inverse of the first spectrum, times X^exponent, decomposed. Meanwhile it
  /// prefetches `ahead`, which the caller will pass next.
  virtual void redecompose(MutableSpectra spectra, std::size_t exponent, Gadget gadget,
                           ConstSpectra ahead) const = 0;

  /// How the rows of a key meet a vector of digit spectra.
  struct Product {
    std::size_t inputs, outputs;
    /// In polynomials, between the outputs.
    std::size_t outputStride = 1;
    /// Applies X -> 1/X to the inputs first.
    bool conjugate = false;
  };
  /// out[o] = the sum over i of in[i] * key[i * outputs + o]. `out` must not overlap `in`.
  virtual void multiply(Product product, ConstSpectra in, ConstSpectra key,
                        MutableSpectra out) const = 0;

protected:
  Transform(std::size_t degree, std::size_t tileSize)
      : polynomialDegree(degree), doublesPerTile(tileSize) {}

private:
  std::size_t polynomialDegree, doublesPerTile;
};

} // namespace luthier
