#pragma once

#include "runtime/scheme/Parameters.h"
#include "runtime/support/Buffer.h"

#include <cstddef>
#include <span>

namespace luthier {

/// Masks and a body of torus coefficients. Its phase is the body less each mask times its secret.
/// Operations here add no noise beyond scaling and summing what is there.
class Glwe {
public:
  Glwe() = default;
  /// Zero, with no noise.
  explicit Glwe(GlweShape shape) : dimensions(shape), coefficients(shape.coefficients()) {}
  Glwe clone() const;

  GlweShape shape() const { return dimensions; }
  /// The masks, then the body.
  std::span<double> polynomial(std::size_t index) {
    return {coefficients.data() + index * dimensions.degree, dimensions.degree};
  }
  std::span<const double> polynomial(std::size_t index) const {
    return {coefficients.data() + index * dimensions.degree, dimensions.degree};
  }
  std::span<double> body() { return polynomial(dimensions.rank); }
  std::span<const double> body() const { return polynomial(dimensions.rank); }

  /// Adds factor * X^exponent * term. Exponents count modulo twice the degree, and may be negative.
  void add(const Glwe &term, double factor = 1, std::ptrdiff_t exponent = 0);
  /// Adds `value` to every coefficient of the phase.
  void addToAll(double value);
  void scale(double factor);

  /// X -> X^power, for an odd power. The result is under the secret with the same map applied.
  Glwe substitute(std::size_t power) const;

  /// The same ciphertext in a ring of another degree and the same dimension. A secret z of the
  /// larger ring is the secret (z[i], z[i + k], z[i + 2k], ...) for i < k in a ring k times
  /// smaller, whose phase is every kth coefficient of the larger one's. Going up leaves the others
  /// meaningless.
  Glwe reshape(GlweShape target) const;

private:
  GlweShape dimensions{};
  Buffer<double> coefficients;
};

/// One coefficient of a GLWE ciphertext, under the same secret read as a vector.
struct Lwe {
  Buffer<double> mask;
  double body;
};

Lwe extractLwe(const Glwe &ciphertext, std::size_t coefficient);

/// Writes polynomial(X^power), for an odd power.
template <class T>
void substitute(std::span<const T> polynomial, std::size_t power, std::span<T> result) {
  const std::size_t degree = polynomial.size();
  const T signs[] = {T{1}, static_cast<T>(-1)};
  for (std::size_t i = 0, exponent = 0; i < degree; ++i, exponent += power)
    result[exponent & (degree - 1)] = polynomial[i] * signs[(exponent & degree) != 0];
}

} // namespace luthier
