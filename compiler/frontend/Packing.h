// Translated code is scalar, but keeps its tensor signature, which names the columns. These are the
// operations that join the two.
#pragma once

#include "dialects/Mlir.h"

namespace luthier {

/// The row-major place of the element that `op` extracts, if it takes a fixed one from an argument.
std::optional<size_t> unpackedPlace(mlir::Operation &op);
/// Whether `op` makes a tensor of scalars only to return it.
bool packsResult(mlir::Operation &op);
/// Either of those, or an index for the first.
bool isPacking(mlir::Operation &op);

/// Erases them all, and gives `function` an argument or result for each column.
void removePacking(mlir::func::FuncOp function);

} // namespace luthier
