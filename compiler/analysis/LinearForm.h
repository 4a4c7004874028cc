#pragma once

#include "dialects/lut/Lut.h"

namespace luthier {

/// Arithmetic modulo 2^64, which the coefficients of a wide integer's sum need.
inline int64_t wrappingSum(uint64_t lhs, uint64_t rhs) { return static_cast<int64_t>(lhs + rhs); }
inline int64_t wrappingProduct(uint64_t lhs, uint64_t rhs) {
  return static_cast<int64_t>(lhs * rhs);
}
inline int64_t powerOfTwo(unsigned exponent) {
  return exponent < 64 ? static_cast<int64_t>(uint64_t{1} << exponent) : 0;
}

struct Term {
  mlir::Value digit;
  int64_t coefficient;

  /// The distance between its lowest and highest values.
  int64_t span() const { return std::abs(coefficient) * (lut::rangeOf(digit).size() - 1); }
};

/// A constant plus a weighted sum of digits, which need not exist as an operation. Adding and
/// evaluating wrap at 2^64; only a sum with small coefficients has a range.
struct LinearForm {
  llvm::SmallVector<Term, 4> terms;
  int64_t constant = 0;

  /// Adds a term and keeps it apart from others of the same digit. A constant digit is folded.
  void append(Term term);
  /// Adds a term, and merges it with one of the same digit.
  void add(Term term);
  void add(const LinearForm &other, int64_t scale = 1);

  lut::Range range() const;
  int64_t evaluate(llvm::ArrayRef<int64_t> digits) const;
  llvm::SmallVector<mlir::Value> digits() const;
  /// Emits the sum, whose value the caller knows to be within `range`.
  mlir::Value emit(mlir::OpBuilder &builder, mlir::Location location, lut::Range range) const;

  static LinearForm of(lut::SumOp sum);
};

/// The sum that equals a table of `inputs`, if there is one that adds no more noise than packing
/// `digitBits` single bits does. A noisier one would cost more in refreshes than it saves.
std::optional<LinearForm> asQuietSum(mlir::ValueRange inputs, llvm::ArrayRef<int> table,
                                     unsigned digitBits);

/// Rewrites digits in terms of atoms: arguments, and the results of lookups and selections.
class SumExpander {
public:
  /// Sees each digit on the way down, sum or atom, once and with its total coefficient. It returns
  /// an atom to stand in its place, or nothing to carry on.
  using Substitute = llvm::function_ref<std::optional<Term>(Term)>;

  LinearForm expand(mlir::Value digit, Substitute substitute = nullptr);

private:
  unsigned depthOf(mlir::Value digit);

  llvm::DenseMap<mlir::Value, unsigned> depths;
};

} // namespace luthier
