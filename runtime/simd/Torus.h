// Kernels on torus coefficients, as doubles in [-1/2, 1/2] and as 64-bit words. None branches on,
// or indexes by, a coefficient. Sizes are multiples of 16.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace luthier {

/// sum += factor * X^exponent * term, modulo 1 and X^size + 1. The two must not overlap.
void addRotated(std::span<double> sum, std::span<const double> term, std::size_t exponent,
                double factor);

/// product = polynomial * multiplier(X^(size / multiplier.size())), modulo 1 and X^size + 1.
void multiplySpaced(std::span<const double> polynomial, std::span<const int> multiplier,
                    std::span<double> product);

/// sum += term rounded to a multiple of 2^-bits, modulo 1.
void addRounded(std::span<double> sum, std::span<const double> term, unsigned bits);

void scaleCoefficients(std::span<double> coefficients, double factor);

void wordsToTorus(std::span<const std::uint64_t> words, std::span<double> torus);

/// Cuts words into halves so short that their products with a small secret are exact in doubles.
void splitWords(std::span<const std::uint64_t> words, std::span<double> high,
                std::span<double> low);
/// Adds to `words` what `splitWords` cut, after both halves were multiplied by the same integers.
void addJoinedWords(std::span<const double> high, std::span<const double> low,
                    std::span<std::uint64_t> words);

/// Adds rounded Gaussian noise of deviation 2^-noiseBits, made from as many uniform words.
void addGaussian(std::span<const std::uint64_t> uniform, unsigned noiseBits,
                 std::span<std::uint64_t> words);

} // namespace luthier
