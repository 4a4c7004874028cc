// The two halves of a lookup by circuit bootstrapping: blind rotations of its inputs, which know
// nothing of the tables, and then external products that pick an entry.
#pragma once

#include "runtime/bootstrap/Backend.h"

#include <bit>

namespace luthier {

/// The bits of an input that takes this many values.
constexpr unsigned bitsOfSize(std::size_t size) { return std::bit_width(size - 1); }

/// One of the blind rotations that each row of a lookup needs.
struct RotationStep {
  std::size_t input;
  /// Of that input.
  unsigned bits;
  /// Tells apart the rotations of one input.
  unsigned part;
};

struct DigitRotation {
  RotationStep step;
  LookupInput input;
  std::size_t row;

  /// That row's digit less the lowest, plus `offset` digits, as a constant coefficient.
  Glwe digit(double offset) const;
};

class DigitRotator {
public:
  virtual ~DigitRotator() = default;
  /// Fills the accumulators from `first` on, at most the scheme's slots. Those before are done, and
  /// include all earlier steps of the same row.
  virtual void rotate(std::span<const DigitRotation> rotations, std::span<Glwe> accumulators,
                      std::size_t first, const Progress &progress) = 0;
};

/// Values in every `spacing`th slot of some ring ciphertexts, laid end to end.
struct SpacedValues {
  std::vector<Glwe> ciphertexts;
  std::size_t spacing = 1;

  /// That value, as a constant coefficient.
  Glwe front(std::size_t index) const;
};

/// The tables of one lookup, prepared for all its rows.
class LookupTree {
public:
  virtual ~LookupTree() = default;
  /// One row's outputs, from its accumulators. Called from several threads.
  virtual SpacedValues evaluate(std::span<const Glwe> accumulators) const = 0;
};

/// The digits of these schemes, and what one of them counts for on the torus.
inline constexpr unsigned treeDigitBits = 4;
inline constexpr double digitWeight = 1.0 / (2 << treeDigitBits);

/// The least magnitude that an entry has modulo the digits' modulus.
double centredEntry(int entry);

/// For each entry of a table, the sum over its inputs of `offset(input, value)`.
std::vector<std::size_t>
entryPositions(const std::vector<unsigned> &inputSizes,
               const std::function<std::size_t(std::size_t input, unsigned value)> &offset);

} // namespace luthier
