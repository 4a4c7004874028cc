#pragma once

#include "compiler/rows/Split.h"

#include "mlir/Pass/PassManager.h"

namespace luthier {

/// Runs the pipeline that its second argument builds, and throws if that fails.
using PassRunner =
    llvm::function_ref<void(mlir::ModuleOp, llvm::function_ref<void(mlir::OpPassManager &)>)>;
/// Turns a module with one scheduled function into native code.
using ObjectEmitter = llvm::function_ref<std::string(mlir::ModuleOp)>;

/// Plans each part of a program, and prices them together. Without `emit`, it leaves out the merges
/// that only more rows would reach.
Plan planParts(const SplitProgram &program, const Scheme &scheme, std::size_t rows,
               PassRunner runPasses, ObjectEmitter emit);

} // namespace luthier
