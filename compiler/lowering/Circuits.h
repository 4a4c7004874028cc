// How each kind of instruction is built from digits, for any digit size.
#pragma once

#include "compiler/lowering/Fields.h"

namespace luthier {

/// A function that treats each bit of two integers alike and apart.
Fields buildBitwise(DigitBuilder &builder, const Fields &lhs, const Fields &rhs,
                    llvm::function_ref<uint64_t(llvm::ArrayRef<uint64_t>)> function);

/// The partial products, with their carries pending.
LinearForm buildProduct(DigitBuilder &builder, const Fields &lhs, const Fields &rhs);

mlir::Value buildLessThan(DigitBuilder &builder, Fields lhs, Fields rhs, bool isSigned);
mlir::Value buildNotEqual(DigitBuilder &builder, const Fields &lhs, const Fields &rhs);

Fields buildSelect(DigitBuilder &builder, mlir::Value condition, const Fields &ifTrue,
                   const Fields &ifFalse);

Fields buildSignExtension(DigitBuilder &builder, Fields input, unsigned width);

} // namespace luthier
