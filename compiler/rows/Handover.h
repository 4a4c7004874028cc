#pragma once

#include "compiler/analysis/Target.h"

#include "llvm/ADT/BitVector.h"

namespace luthier {

/// Which results of a part are the arguments of another.
struct Handover {
  /// By result column.
  llvm::BitVector columns;
  /// By argument digit: whether the next part may get it as it is. It may not if it was packed
  /// already, or has the same noise in every row.
  llvm::BitVector passableDigits;
  /// Whether the next part combines digits of different columns.
  bool mixesColumns;
};

/// Makes a planned function give those results as a plan assumes its arguments to be: in the
/// scheme's input encoding, within its noise, and independent. The lookups that this adds still
/// need scheduling.
void handOver(mlir::func::FuncOp function, const Scheme &scheme, const Handover &handover);

} // namespace luthier
