#include "runtime/core/Glwe.h"

#include "runtime/simd/Torus.h"

#include <algorithm>
#include <cmath>

namespace luthier {
namespace {

/// Calls `move(small, large, sign)` on each pair of coefficients that stand for each other.
template <class Small, class Large, class Move>
void pairCoefficients(Small &small, Large &large, const Move &move) {
  const std::size_t ratio = large.shape().degree / small.shape().degree;
  const std::size_t degree = small.shape().degree;
  for (std::size_t mask = 0; mask < small.shape().rank; ++mask) {
    // The large mask is the sum over i of X^-i times small mask i at X^ratio.
    const auto part = small.polynomial(mask);
    const auto whole = large.polynomial(mask / ratio);
    const std::size_t offset = mask % ratio;
    move(part[0], whole[offset ? whole.size() - offset : 0], offset ? -1 : 1);
    for (std::size_t i = 1; i < degree; ++i)
      move(part[i], whole[i * ratio - offset], 1);
  }
  const auto part = small.body();
  const auto whole = large.body();
  for (std::size_t i = 0; i < degree; ++i)
    move(part[i], whole[i * ratio], 1);
}

} // namespace

Glwe Glwe::clone() const {
  Glwe copy(dimensions);
  std::ranges::copy(coefficients, copy.coefficients.begin());
  return copy;
}

void Glwe::add(const Glwe &term, double factor, std::ptrdiff_t exponent) {
  const std::size_t wrapped = static_cast<std::size_t>(exponent) % (2 * dimensions.degree);
  for (std::size_t i = 0; i < dimensions.polynomials(); ++i)
    addRotated(polynomial(i), term.polynomial(i), wrapped, factor);
}

void Glwe::addToAll(double value) {
  for (double &coefficient : body())
    coefficient += value;
  scaleCoefficients(body(), 1);
}

void Glwe::scale(double factor) { scaleCoefficients(coefficients, factor); }

Glwe Glwe::substitute(std::size_t power) const {
  Glwe result(dimensions);
  for (std::size_t i = 0; i < dimensions.polynomials(); ++i)
    luthier::substitute(polynomial(i), power, result.polynomial(i));
  return result;
}

Glwe Glwe::reshape(GlweShape target) const {
  Glwe result(target);
  if (target.degree < dimensions.degree)
    pairCoefficients(result, *this, [](double &to, double from, double sign) { to = sign * from; });
  else
    pairCoefficients(*this, result, [](double from, double &to, double sign) { to = sign * from; });
  return result;
}

Lwe extractLwe(const Glwe &ciphertext, std::size_t coefficient) {
  const GlweShape shape = ciphertext.shape();
  Lwe result{Buffer<double>(shape.dimension()), ciphertext.body()[coefficient]};
  for (std::size_t mask = 0; mask < shape.rank; ++mask) {
    const std::span<const double> from = ciphertext.polynomial(mask);
    double *to = result.mask.data() + mask * shape.degree;
    for (std::size_t i = 0; i <= coefficient; ++i)
      to[i] = from[coefficient - i];
    for (std::size_t i = coefficient + 1; i < shape.degree; ++i)
      to[i] = -from[shape.degree + coefficient - i];
  }
  return result;
}

} // namespace luthier
