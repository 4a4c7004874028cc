// The attributes that say how a function's columns relate to rows.
#pragma once

#include "compiler/Compiler.h"
#include "dialects/Mlir.h"

namespace luthier {

/// One for each of `argumentColumns`.
std::vector<Source> sourcesOf(mlir::func::FuncOp function);
/// One for each of `resultColumns`.
std::vector<Reduce> reductionsOf(mlir::func::FuncOp function);

} // namespace luthier
