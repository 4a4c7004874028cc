// Cuts a program into the work that is done once and the work that is done for each row.
#pragma once

#include "compiler/rows/Folds.h"

namespace luthier {

struct SplitProgram {
  /// Null if nothing depends on shared values alone.
  Function shared;
  Function row;
  Wiring wiring;
  /// One for each of the wiring's totals.
  std::vector<Fold> folds;
};

/// Makes each `enc.row_index` an argument, after the others, and adds its source.
void passRowIndices(mlir::func::FuncOp function, std::vector<Source> &sources);

/// `scalar` has no tensors and no `enc.row_index`. It becomes the row part.
SplitProgram split(Function scalar, std::vector<Source> sources, llvm::ArrayRef<Column> results,
                   llvm::ArrayRef<Reduce> reductions);

} // namespace luthier
