#pragma once

#include "compiler/analysis/LinearForm.h"
#include "runtime/scheme/Scheme.h"

#include <deque>

namespace luthier {

/// The noise of digits, as weights on independent sources. So x + x has four times the variance of
/// x, and the outputs of one rotation are as correlated as the scheme says.
///
/// A selection inherits the noise of a choice that is not known in advance. That part is only
/// bounded, and is taken to be fully correlated with all that shares an origin with any choice.
class NoiseAnalysis {
public:
  explicit NoiseAnalysis(const Scheme &scheme);

  double varianceOf(const LinearForm &atoms);
  double varianceOf(mlir::Value digit) { return varianceOf(expander.expand(digit)); }

  /// The most noise that any lookup or selection reads, or nothing if there are none.
  std::optional<double> worstInputVariance(mlir::func::FuncOp function);

private:
  /// An argument, lookup or selection. Different origins have different sources.
  using Origin = unsigned;

  struct Atom {
    Origin origin;
    std::vector<double> weights;
    double inheritedDeviation = 0;
    /// Sorted.
    std::vector<Origin> inheritedFrom;
  };

  const Atom &atomOf(mlir::Value digit);
  Atom describe(lut::SelectOp select);
  void define(mlir::Value digit, Atom atom);

  const Scheme &scheme;
  double argumentDeviation;
  SumExpander expander;
  Origin nextOrigin = 0;
  std::deque<Atom> storage;
  llvm::DenseMap<mlir::Value, const Atom *> atoms;
};

} // namespace luthier
