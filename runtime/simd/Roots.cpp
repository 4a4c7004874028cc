#include "runtime/simd/Roots.h"

#include <numbers>

namespace luthier {

std::vector<Root> factorTree(std::size_t size, long double turns) {
  // Angles are exact, and extended precision leaves each root correctly rounded.
  std::vector<long double> halfTurns(size, turns);
  std::vector<Root> roots(size);
  for (std::size_t node = 1; node < size; ++node) {
    if (node > 1)
      halfTurns[node] = (halfTurns[node / 2] + static_cast<long double>(node % 2)) / 2;
    roots[node] = std::polar(1.0L, std::numbers::pi_v<long double> * halfTurns[node]);
  }
  return roots;
}

} // namespace luthier
