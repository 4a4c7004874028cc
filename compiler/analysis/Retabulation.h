#pragma once

#include "compiler/analysis/LinearForm.h"
#include "compiler/analysis/Target.h"

namespace luthier {

/// Restates a lookup's tables as tables of other digits, the pivots, where those determine its
/// inputs. The result is null if they do not, or if one rotation could not apply the new tables.
class Retabulator {
public:
  explicit Retabulator(const Scheme &scheme) : scheme(scheme) {}

  /// For inputs that are each a multiple of a pivot, plus a constant.
  mlir::ArrayAttr tablesOver(lut::LookupOp lookup, mlir::ValueRange pivots);
  /// For inputs that may also add outputs of lookups on the pivots.
  mlir::ArrayAttr composedTablesOver(lut::LookupOp lookup, mlir::ValueRange pivots);

  /// A sum that equals `digit`. In a very long chain of sums, some terms are not atoms.
  LinearForm atomsOf(mlir::Value digit);

private:
  /// One number for each combination of the pivots' values.
  using Values = std::vector<int64_t>;

  std::optional<Values> valuesOf(mlir::Value digit, mlir::ValueRange pivots, bool composes);
  /// Which entry of `lookup`'s tables each combination reaches.
  std::optional<Values> entriesOf(lut::LookupOp lookup, mlir::ValueRange pivots, bool composes);
  mlir::ArrayAttr retabulate(lut::LookupOp lookup, mlir::ValueRange pivots, bool composes);

  const Scheme &scheme;
  SumExpander expander;
  llvm::DenseMap<mlir::Value, LinearForm> expansions;
};

} // namespace luthier
