// f(X) f(-X) is a polynomial in X^2, so 1 / f(X) is f(-X) times an inverse of half the degree.
#include "runtime/bootstrap/ntru/RingInverse.h"

namespace luthier {
namespace {

/// Adds factor * X^shift * f(-X).
void addReflected(std::span<const std::uint64_t> f, std::uint64_t factor, std::size_t shift,
                  SecretWords &sum) {
  for (std::size_t i = 0; i < f.size(); ++i) {
    const bool negated = (i % 2 == 1) != (i + shift >= f.size());
    sum[(i + shift) & (f.size() - 1)] += (negated ? -factor : factor) * f[i];
  }
}

} // namespace

SecretWords ringInverse(std::span<const std::uint64_t> polynomial) {
  const std::size_t size = polynomial.size();
  SecretWords inverse(size);
  if (size == 1) {
    // Each of Newton's steps doubles the bits that are right.
    inverse[0] = 1;
    for (unsigned bits = 1; bits < 64; bits *= 2)
      inverse[0] *= 2 - polynomial[0] * inverse[0];
    return inverse;
  }

  SecretWords product(size), norm(size / 2);
  for (std::size_t i = 0; i < size; ++i)
    addReflected(polynomial, polynomial[i], i, product);
  for (std::size_t i = 0; i < norm.size(); ++i)
    norm[i] = product[2 * i];
  const SecretWords normInverse = ringInverse(norm);
  for (std::size_t i = 0; i < norm.size(); ++i)
    addReflected(polynomial, normInverse[i], 2 * i, inverse);
  return inverse;
}

} // namespace luthier
