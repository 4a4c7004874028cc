#include "compiler/rows/Split.h"

#include "compiler/analysis/RangeAnalysis.h"
#include "dialects/enc/Enc.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace luthier {
namespace {

/// Returns the shared part. The row part then takes its results as further arguments.
Function hoistSharedWork(func::FuncOp row, const RangeAnalysis &ranges,
                         std::vector<Source> &sources) {
  ImplicitLocOpBuilder builder(row.getLoc(), row.getContext());
  Function shared = openPart(builder);
  IRMapping copies;
  for (auto [argument, source] : llvm::zip_equal(row.getArguments(), sources))
    if (isShared(source))
      copies.map(argument, builder.getBlock()->addArgument(argument.getType(), argument.getLoc()));
  if (builder.getBlock()->args_empty())
    return {};

  llvm::SetVector<Operation *> hoisted;
  for (Operation &op : row.front().without_terminator())
    if (llvm::all_of(op.getOperands(), [&](Value operand) { return copies.contains(operand); })) {
      builder.clone(op, copies);
      if (!isa<enc::ConstantOp>(op))
        hoisted.insert(&op);
    }

  SmallVector<Value> results;
  for (Operation *op : hoisted) {
    if (llvm::all_of(op->getUsers(), [&](Operation *user) { return hoisted.contains(user); }))
      continue;
    // Passing only the bits that can be set lets the row part see that the others are not.
    Value value = op->getResult(0);
    unsigned bits = std::max(ranges.rangeOf(value).umax().getActiveBits(), 1U);
    builder.setLoc(op->getLoc());
    results.push_back(resize(builder, copies.lookup(value), bits));
    ImplicitLocOpBuilder inRow(op->getLoc(), op);
    Value argument = row.front().addArgument(results.back().getType(), op->getLoc());
    value.replaceAllUsesWith(resize(inRow, argument, enc::widthOf(value)));
    sources.push_back(Source::SharedPart);
  }
  for (Operation *op : llvm::reverse(hoisted))
    op->erase();
  builder.setLoc(row.getLoc());
  closePart(builder, results);
  return results.empty() ? Function() : std::move(shared);
}

} // namespace

void passRowIndices(func::FuncOp function, std::vector<Source> &sources) {
  DenseMap<Type, Value> arguments;
  for (auto index : llvm::make_early_inc_range(function.getOps<enc::RowIndexOp>())) {
    Value &argument = arguments[index.getType()];
    if (!argument) {
      unsigned position = function.getNumArguments();
      (void)function.insertArgument(position, index.getType(), {}, index.getLoc());
      argument = function.getArgument(position);
      sources.push_back(Source::RowIndex);
    }
    index.replaceAllUsesWith(argument);
    index.erase();
  }
}

SplitProgram split(Function scalar, std::vector<Source> sources, ArrayRef<Column> results,
                   ArrayRef<Reduce> reductions) {
  SplitProgram parts{.row = std::move(scalar), .wiring = {std::move(sources)}};
  func::FuncOp row = *parts.row;
  Operation *terminator = row.front().getTerminator();
  const RangeAnalysis ranges(row);
  for (auto [result, kind, value] : llvm::enumerate(reductions, terminator->getOperands())) {
    if (kind == Reduce::None)
      continue;
    const Fold &fold =
        parts.folds.emplace_back(kind, results[result].isSigned, value, ranges.rangeOf(value));
    parts.wiring.totals.push_back({static_cast<uint32_t>(result), fold.bias()});
    parts.wiring.maxRows = std::min(parts.wiring.maxRows, fold.maxRows());
  }
  parts.shared = hoistSharedWork(row, ranges, parts.wiring.sources);

  ImplicitLocOpBuilder builder(terminator->getLoc(), terminator);
  SmallVector<Value> returned = terminator->getOperands();
  for (auto [fold, total] : llvm::zip_equal(parts.folds, parts.wiring.totals))
    returned[total.result] = fold.contribution(builder, returned[total.result]);
  closePart(builder, returned);
  terminator->erase();
  row.removeArgAttrsAttr();
  row.removeResAttrsAttr();
  return parts;
}

} // namespace luthier
