#pragma once

#include "compiler/lowering/Fields.h"

namespace luthier {

/// An integer as whole digits. If it is signed, the digits above them would only repeat its sign,
/// and the last one counts negatively for its top bit.
struct Factor {
  Fields digits;
  bool isSigned;

  /// What `digit` of these stands for, when it holds `raw`.
  int64_t valueOf(const Field &digit, int64_t raw) const {
    return isSigned && digit.shift == digits.back().shift ? llvm::SignExtend64(raw, digit.bits)
                                                          : raw;
  }
};

/// `signedWidth` is as range analysis gives it, or the whole width if no value is negative.
Factor asFactor(DigitBuilder &builder, const Fields &integer, unsigned signedWidth);
LinearForm asSum(DigitBuilder &builder, const Factor &factor);

/// The partial products below `width` bits, with their carries pending.
LinearForm buildProduct(DigitBuilder &builder, const Factor &lhs, const Factor &rhs,
                        unsigned width);

} // namespace luthier
