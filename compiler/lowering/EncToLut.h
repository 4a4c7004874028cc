#pragma once

#include "dialects/Mlir.h"
#include "runtime/scheme/Scheme.h"

namespace luthier {

/// Rewrites a function of encrypted scalars as one of digits.
void lowerToDigits(mlir::func::FuncOp function, const Scheme &scheme);

} // namespace luthier
