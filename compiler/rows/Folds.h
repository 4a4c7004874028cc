// Reductions across rows, as functions that the planning pipeline takes like any other.
//
// Each row contributes an unsigned number, and contributions are summed or maximised. Zero is then
// neutral for every total, so padding and widening cost nothing.
#pragma once

#include "compiler/Compiler.h"
#include "dialects/Mlir.h"

#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace luthier {

struct Fold {
  /// `range` bounds `value`, and lets a sum carry fewer bits than its type has.
  Fold(Reduce kind, bool isSigned, mlir::Value value, const mlir::ConstantIntRanges &range);

  /// Emits what one row adds to the total.
  mlir::Value contribution(mlir::ImplicitLocOpBuilder &builder, mlir::Value value) const;
  std::uint64_t bias() const { return isSum ? flipped : 0; }
  std::uint64_t maxRows() const;
  /// Of the rows that have been through so many merges.
  unsigned bitsAfter(unsigned merges) const;

  bool isSum;
  /// Of a contribution, and of the merged total.
  unsigned bits, mergedBits;
  /// The bits to flip: the sign to make values unsigned, and all to make a minimum a maximum.
  std::uint64_t flipped = 0;
};

/// After this many merges no total widens any more.
inline constexpr unsigned allMerges = 64;

using Function = mlir::OwningOpRef<mlir::func::FuncOp>;

/// Starts a function that takes nothing, and leaves `builder` in its body.
Function openPart(mlir::ImplicitLocOpBuilder &builder);
/// Ends the body that `builder` is in, and gives its function the type to match.
void closePart(mlir::ImplicitLocOpBuilder &builder, mlir::ValueRange results);
/// Truncates or extends, if the width differs.
mlir::Value resize(mlir::ImplicitLocOpBuilder &builder, mlir::Value value, unsigned width);

/// The merge that follows `merges` others.
Function buildMerge(mlir::Location location, llvm::ArrayRef<Fold> folds, unsigned merges);
Function buildFinish(mlir::Location location, llvm::ArrayRef<Fold> folds);

} // namespace luthier
