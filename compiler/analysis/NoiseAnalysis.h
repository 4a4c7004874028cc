#pragma once

#include "compiler/analysis/LinearForm.h"
#include "runtime/scheme/Scheme.h"

#include <deque>
#include <map>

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
  double varianceOf(mlir::Value digit);

  /// Forgets every digit, so that the function may change, but not what the scheme said of tables.
  void reset();

  /// The most noise that any lookup or selection reads, or nothing if there are none.
  std::optional<double> worstInputVariance(mlir::func::FuncOp function);

private:
  /// An argument, lookup or selection. Different origins have different sources.
  using Origin = unsigned;

  struct Atom {
    Origin origin;
    llvm::ArrayRef<double> weights;
    /// The squared norm of the weights.
    double ownVariance;
    double inheritedDeviation = 0;
    /// Sorted.
    std::vector<Origin> inheritedFrom;
  };

  /// The variance of a sum whose terms have nothing in common, or nothing if some may.
  std::optional<double> independentVariance(const LinearForm &atoms);
  const NoiseWeights &weightsOf(lut::LookupOp lookup);
  const Atom &atomOf(mlir::Value digit);
  Atom describe(lut::SelectOp select);
  void define(mlir::Value digit, Atom atom);

  const Scheme &scheme;
  double argumentDeviation, selectionDeviation;
  /// By a lookup's tables and the sizes of its inputs.
  std::map<std::pair<const void *, std::vector<unsigned>>, NoiseWeights> tableWeights;
  llvm::DenseMap<mlir::Value, double> variances;
  SumExpander expander;
  Origin nextOrigin = 0;
  std::deque<Atom> storage;
  llvm::DenseMap<mlir::Value, const Atom *> atoms;
};

} // namespace luthier
