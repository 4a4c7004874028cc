// Circuits for the operations that have no lowering of their own. They shift only by constants.
#pragma once

#include "compiler/frontend/ScalarBuilder.h"

namespace luthier {

/// Up to this many bits of input, one table is cheaper than any circuit.
inline constexpr unsigned cheapTableBits = 8;

/// Whether the significant bits of those `inputs` that are not known are that few.
bool fitsCheapTable(llvm::ArrayRef<Scalar> inputs);

Scalar buildAbs(ScalarBuilder &builder, Scalar input);
/// The upper half of the full product.
Scalar buildHighProduct(ScalarBuilder &builder, Scalar lhs, Scalar rhs, bool isSigned);

struct Division {
  Scalar quotient, remainder;
};
Division buildDivision(ScalarBuilder &builder, Scalar dividend, Scalar divisor, bool isSigned);

/// `op` is a shift or a rotation.
Scalar buildShift(ScalarBuilder &builder, enc::Instruction op, Scalar input, Scalar amount);

Scalar buildPopcount(ScalarBuilder &builder, Scalar input);
Scalar buildZeroCount(ScalarBuilder &builder, Scalar input, bool isLeading);

} // namespace luthier
