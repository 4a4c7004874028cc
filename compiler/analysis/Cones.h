#pragma once

#include "compiler/analysis/RangeAnalysis.h"

namespace luthier {

/// An input of a cone. Its bits outside [shift, shift + bits) are known.
struct Leaf {
  mlir::Value value;
  unsigned shift, bits;
  /// The known bits.
  uint64_t constant;
};

/// Instructions whose only secret inputs, directly or through each other, are a few leaves.
struct Cone {
  llvm::SmallVector<Leaf, 2> leaves;
  /// The results that depend on all the leaves and are used outside the cone.
  llvm::SmallVector<mlir::Value, 1> exits;
  /// All that lies between the leaves and the exits, in program order, with its constants.
  llvm::SmallVector<mlir::Operation *> ops;
  /// The results among those that would be needed even if the exits were tables.
  llvm::SmallVector<mlir::Value, 0> borrowed;
};

struct ConeLimits {
  unsigned leaves, bits;
};

/// Each instruction's cone reaches as far back as the limits allow, and no exit is in two cones.
std::vector<Cone> findCones(mlir::func::FuncOp function, const RangeAnalysis &ranges,
                            ConeLimits limits);

} // namespace luthier
