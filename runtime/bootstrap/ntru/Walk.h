// The order in which a blind rotation takes its steps.
//
// While it stands at an odd residue w, an accumulator holds its message at X^(1/w), so a product by
// X^s there counts as X^(w * s). An automorphism moves it to another residue. The odd residues are
// the powers of 5 and their negatives, so a walk through them in that order needs only a few keys.
// An even mask is the sum of two residues at which the walk stops anyway.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace luthier {

/// One automorphism moves by at most this many powers of 5.
inline constexpr std::size_t maxStride = 32;
/// Each stride, and then X -> 1/X.
inline constexpr std::size_t automorphismCount = maxStride + 1;

/// Automorphism `index` is X -> X^power.
std::size_t automorphismPower(std::size_t index, std::size_t degree);

struct WalkStep {
  /// Otherwise it is a product by X^secret[index].
  bool isAutomorphism;
  std::uint32_t index;
};

/// Steps that multiply by X to the sum of mask[i] * secret[i]. Masks are below twice the degree.
std::vector<WalkStep> planWalk(std::span<const std::uint32_t> mask, std::size_t degree);

/// For uniform masks. An odd one takes a product and at most one stop, and an even one two
/// products.
constexpr std::size_t maxWalkSteps(std::size_t dimension, std::size_t degree) {
  return 2 * dimension + degree / maxStride + 4;
}

} // namespace luthier
