#include "runtime/bootstrap/circuit/TreeNoise.h"

#include <cmath>

namespace luthier {

TreeNoise &TreeNoise::operator+=(const TreeNoise &other) {
  gaussian += other.gaussian;
  products += other.products;
  productVariance = std::fmax(productVariance, other.productVariance);
  return *this;
}

void TreeNoise::share(std::size_t outputs) {
  gaussian *= static_cast<double>(outputs);
  productVariance *= static_cast<double>(outputs);
}

double TreeNoise::equivalentVariance(double exposure) const {
  // At tilt t a product has the cumulant -ln(1 - x) / 2, with x = t^2 * productVariance, and that
  // is at most (x + x^2 / (2 - 2x)) / 2. Equating the sum with a Gaussian's gives a quadratic.
  const double pole = exposure * productVariance;
  return (variance() + pole) / 2 +
         std::sqrt(std::pow(variance() - pole, 2) / 4 + products * productVariance * pole / 2);
}

} // namespace luthier
