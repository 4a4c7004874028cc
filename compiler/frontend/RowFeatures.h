#pragma once

#include "dialects/Mlir.h"

namespace luthier {

/// Refuses shared, clear and reduced columns and the row's index, which cannot be run yet.
mlir::LogicalResult refuseRowFeatures(mlir::func::FuncOp function);

} // namespace luthier
