#pragma once

#include "compiler/analysis/ChoiceLimits.h"

namespace luthier {

/// Refuses a function that has tensors, or an instruction with no circuit of its own.
mlir::LogicalResult checkCoreLanguage(mlir::func::FuncOp function);

/// Rewrites a function that passes that check as one of digits.
void lowerToDigits(mlir::func::FuncOp function, ChoiceLimits &limits);

} // namespace luthier
