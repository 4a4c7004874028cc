#pragma once

#include "dialects/Mlir.h"

namespace luthier {

#define GEN_PASS_DECL
#include "compiler/frontend/Passes.h.inc"

/// From a module as it was written to a checked `@main` of `enc` operations alone. With
/// `allSecret`, arguments of builtin types are encrypted without being marked.
void buildFrontendPipeline(mlir::OpPassManager &manager, llvm::StringRef entry, bool allSecret);

void registerFrontendPasses();

} // namespace luthier
