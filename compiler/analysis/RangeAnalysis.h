#pragma once

#include "dialects/Mlir.h"

#include "mlir/Analysis/DataFlowFramework.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace luthier {

/// Signed and unsigned bounds on every encrypted integer in a function.
class RangeAnalysis {
public:
  explicit RangeAnalysis(mlir::Operation *function);

  mlir::ConstantIntRanges rangeOf(mlir::Value value) const;

private:
  mlir::DataFlowSolver solver;
};

} // namespace luthier
