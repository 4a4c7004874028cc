// Kinds of scalar instruction that several passes tell apart.
#pragma once

#include "dialects/enc/Enc.h"

namespace luthier {

inline std::optional<uint64_t> constantOf(mlir::Value value) {
  auto constant = value.getDefiningOp<enc::ConstantOp>();
  return constant ? std::optional(constant.getElement(0)) : std::nullopt;
}

inline bool isShift(mlir::Operation *op) {
  return mlir::isa<enc::ShlOp, enc::ShrUOp, enc::ShrSOp, enc::RotlOp, enc::RotrOp>(op);
}

inline bool isCast(mlir::Operation *op) {
  return mlir::isa<enc::ExtUOp, enc::ExtSOp, enc::TruncOp>(op);
}

/// Whether `op` is a weighted sum of its operands, modulo 2^width.
inline bool isLinear(mlir::Operation *op) {
  return mlir::isa<enc::AddOp, enc::SubOp, enc::NotOp, enc::TruncOp>(op) ||
         (mlir::isa<enc::MulOp, enc::ShlOp>(op) && constantOf(op->getOperand(1)));
}

/// Erases the instructions whose results are not used.
inline void eraseDeadInstructions(mlir::func::FuncOp function) {
  for (mlir::Operation &op : llvm::make_early_inc_range(llvm::reverse(function.front())))
    if (op.getNumResults() > 0 && op.use_empty())
      op.erase();
}

} // namespace luthier
