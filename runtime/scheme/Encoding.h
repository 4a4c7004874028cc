// How integers become digits, and what storing a digit costs in noise.
//
// A digit is an integer modulo 2^modulusBits, placed at the top of the torus. Every variance in
// Luthier is in squared torus units.
#pragma once

#include <cstddef>
#include <vector>

namespace luthier {

/// One ciphertext holds the same digit of this many rows.
inline constexpr std::size_t chunkRows = 2048;

/// Bits [shift, shift + bits) of a column's value, exactly: no carry is pending.
struct DigitField {
  unsigned shift;
  unsigned bits;
  bool operator==(const DigitField &) const = default;
};

struct ColumnEncoding {
  unsigned modulusBits;
  /// Least significant first. The fields cover the column's width with no gap or overlap.
  std::vector<DigitField> fields;
  /// Bounds the noise of each digit.
  double variance;
  bool operator==(const ColumnEncoding &) const = default;

  unsigned width() const { return fields.empty() ? 0 : fields.back().shift + fields.back().bits; }
};

/// Cuts `width` bits into fields of `bits` each; the last may be narrower.
std::vector<DigitField> uniformFields(unsigned width, unsigned bits);

/// The noise of a digit that a client has encrypted and stored.
double freshVariance();
/// The noise that storing a server's result adds to it.
double storageVariance();

} // namespace luthier
