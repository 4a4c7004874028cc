// The time of gadget products in the ring, on one thread of the reference machine.
#pragma once

#include <cstddef>

namespace luthier {

/// One transform, one product of two spectra, and making and moving one polynomial.
inline constexpr double transformSeconds = 0.9e-6, spectrumProductSeconds = 0.2e-6,
                        polynomialSeconds = 0.5e-6;

/// Of this many digit polynomials, by rows of this many columns.
constexpr double gadgetProductSeconds(std::size_t digits, std::size_t columns) {
  return static_cast<double>(digits + columns) * transformSeconds +
         static_cast<double>(digits * columns) * spectrumProductSeconds +
         static_cast<double>(columns) * polynomialSeconds;
}

/// As a level of a trace or of packing.
constexpr double automorphismSeconds(std::size_t digits, std::size_t columns) {
  return gadgetProductSeconds(digits, columns) + 8 * polynomialSeconds;
}

/// Of one slot that the usual key packs.
inline constexpr double packedSlotSeconds = automorphismSeconds(1, 2);

} // namespace luthier
