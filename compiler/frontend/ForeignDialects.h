#pragma once

#include "dialects/Mlir.h"

namespace luthier {

/// Registers stand-ins for HEIR's internal dialects. They parse nothing, but let the refusal say
/// what to write instead.
void registerForeignDialects(mlir::DialectRegistry &registry);

/// What to write in place of an operation of `dialect` that cannot be compiled.
llvm::StringRef adviceFor(llvm::StringRef dialect);

} // namespace luthier
