#pragma once

#include "dialects/Mlir.h"

#include "mlir/Analysis/DataFlowFramework.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace luthier {

/// What is known of an integer's bits. Those in neither mask are zero.
struct BitFacts {
  uint64_t unknown, ones;
};

/// Signed and unsigned bounds on every encrypted integer in a function, and its known bits. Each
/// sharpens the other.
class RangeAnalysis {
public:
  explicit RangeAnalysis(mlir::Operation *function);

  mlir::ConstantIntRanges rangeOf(mlir::Value value) const;
  BitFacts bitsOf(mlir::Value value) const;
  /// The bits above so many are copies of the last of them.
  unsigned signedWidthOf(mlir::Value value) const;

private:
  mlir::DataFlowSolver solver;
};

} // namespace luthier
