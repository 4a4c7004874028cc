#include "runtime/bootstrap/rotation/Interleaving.h"

namespace luthier {

void interleave(const Glwe &part, std::size_t offset, Glwe &whole) {
  const std::size_t degree = part.shape().degree, ratio = whole.shape().degree / degree;
  for (std::size_t polynomial = 0; polynomial < part.shape().polynomials(); ++polynomial) {
    const std::span<const double> from = part.polynomial(polynomial);
    const std::span<double> to = whole.polynomial(polynomial);
    for (std::size_t i = 0; i < degree; ++i)
      to[i * ratio + offset] = from[i];
  }
}

Glwe deinterleave(const Glwe &whole, std::size_t degree) {
  const std::size_t ratio = whole.shape().degree / degree;
  Glwe part({whole.shape().rank, degree});
  for (std::size_t polynomial = 0; polynomial < part.shape().polynomials(); ++polynomial) {
    const std::span<const double> from = whole.polynomial(polynomial);
    const std::span<double> to = part.polynomial(polynomial);
    for (std::size_t i = 0; i < degree; ++i)
      to[i] = from[i * ratio];
  }
  return part;
}

Glwe stretch(const Glwe &part, std::size_t degree) {
  Glwe whole({part.shape().rank, degree});
  interleave(part, 0, whole);
  return whole;
}

} // namespace luthier
