#pragma once

#include "dialects/Mlir.h"

namespace luthier {

/// Reports the first thing in `function` that is outside the language or beyond its limits.
mlir::LogicalResult checkLanguage(mlir::func::FuncOp function);
/// The same, for the passes that come after `enc-scalarize`.
mlir::LogicalResult checkScalarLanguage(mlir::func::FuncOp function);

} // namespace luthier
