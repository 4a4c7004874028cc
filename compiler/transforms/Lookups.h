// Rewrites of a function in the lut dialect. Each but the first is also a pass.
#pragma once

#include "compiler/analysis/Target.h"

namespace luthier {

/// Erases unused operations, and the unused outputs of lookups.
void removeDeadDigits(mlir::func::FuncOp function);

void composeLookups(mlir::func::FuncOp function, const Scheme &scheme);
void shareRotations(mlir::func::FuncOp function, const Scheme &scheme);
void linearizeLookups(mlir::func::FuncOp function, const Scheme &scheme);
/// Those three in turn.
void simplifyLookups(mlir::func::FuncOp function, const Scheme &scheme);

} // namespace luthier
