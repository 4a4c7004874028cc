#include "compiler/transforms/Lookups.h"

#include "compiler/Passes.h"
#include "compiler/analysis/Retabulation.h"

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_COMPOSELOOKUPSPASS
#define GEN_PASS_DEF_LINEARIZEPASS
#define GEN_PASS_DEF_SHAREROTATIONSPASS
#define GEN_PASS_DEF_SIMPLIFYPASS
#include "compiler/Passes.h.inc"

namespace {

/// The sum that equals an output: of the lookup's inputs, or of the digits packed into its input.
std::optional<LinearForm> asSum(lut::LookupOp lookup, Value output, const Scheme &scheme) {
  ArrayRef<int> table = lookup.getTable(output);
  if (auto direct = asQuietSum(lookup.getInputs(), table, scheme.digitBits()))
    return direct;
  auto packing = lookup.getInputs().front().getDefiningOp<lut::SumOp>();
  if (!packing || lookup.getInputs().size() != 1)
    return std::nullopt;
  LinearForm packed = LinearForm::of(packing);
  SmallVector<Value> digits = packed.digits();
  lut::Range window = lut::rangeOf(packing);
  if (!window.contains(packed.range()) || lut::combinationCount(digits) > digitModulus(scheme))
    return std::nullopt;
  lut::Table unpacked;
  lut::forEachCombination(digits, [&](ArrayRef<int64_t> values) {
    unpacked.push_back(table[packed.evaluate(values) - window.low]);
  });
  return asQuietSum(digits, unpacked, scheme.digitBits());
}

/// A pass that applies one rewrite to a lowered function.
template <typename Base, void (*rewrite)(func::FuncOp, const Scheme &)>
struct RewritePass : Base {
  void runOnOperation() override {
    if (const Scheme *scheme = schemeOfLowered(this->getOperation()))
      rewrite(this->getOperation(), *scheme);
    else
      this->signalPassFailure();
  }
};

struct ComposePass : RewritePass<impl::ComposeLookupsPassBase<ComposePass>, composeLookups> {};
struct SharePass : RewritePass<impl::ShareRotationsPassBase<SharePass>, shareRotations> {};
struct LinearizePass : RewritePass<impl::LinearizePassBase<LinearizePass>, linearizeLookups> {};
struct SimplifyPass : RewritePass<impl::SimplifyPassBase<SimplifyPass>, simplifyLookups> {};

} // namespace

void removeDeadDigits(func::FuncOp function) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(function.front()))) {
    auto isLive = [](Value result) { return !result.use_empty(); };
    if (llvm::all_of(op.getResults(), isLive))
      continue;
    auto lookup = dyn_cast<lut::LookupOp>(op);
    auto live = llvm::filter_to_vector(op.getResults(), isLive);
    if (!live.empty()) {
      OpBuilder builder(&op);
      auto tables = llvm::map_to_vector(
          live, [&](OpResult output) { return lookup.getTables()[output.getResultNumber()]; });
      auto types = llvm::map_to_vector(live, [](Value output) { return output.getType(); });
      auto smaller = lut::LookupOp::create(builder, op.getLoc(), types, lookup.getInputs(),
                                           builder.getArrayAttr(tables));
      for (auto [output, kept] : llvm::zip_equal(live, smaller.getOutputs()))
        output.replaceAllUsesWith(kept);
    }
    op.erase();
  }
}

void composeLookups(func::FuncOp function, const Scheme &scheme) {
  Retabulator retabulator(scheme);
  DenseMap<Operation *, size_t> positions;
  for (auto lookup : function.getOps<lut::LookupOp>()) {
    // If the inputs are functions of another lookup's, it is the last one that they draw on.
    Operation *last = nullptr;
    for (Value input : lookup.getInputs())
      for (Term term : retabulator.atomsOf(input).terms)
        if (positions.lookup(term.digit.getDefiningOp()) > positions.lookup(last))
          last = term.digit.getDefiningOp();
    positions.try_emplace(lookup, positions.size() + 1);
    if (!last)
      continue;
    if (ArrayAttr tables = retabulator.composedTablesOver(lookup, last->getOperands())) {
      lookup.getInputsMutable().assign(last->getOperands());
      lookup.setTablesAttr(tables);
    }
  }
  removeDeadDigits(function);
}

void linearizeLookups(func::FuncOp function, const Scheme &scheme) {
  for (auto lookup : function.getOps<lut::LookupOp>()) {
    SmallVector<LinearForm> sums;
    for (Value output : lookup.getOutputs()) {
      std::optional<LinearForm> sum = asSum(lookup, output, scheme);
      if (!sum)
        break;
      sums.push_back(*sum);
    }
    // If the rotation has to stay, its outputs come at no further cost.
    if (sums.size() < lookup.getNumResults())
      continue;
    OpBuilder builder(lookup);
    for (auto [output, sum] : llvm::zip_equal(lookup.getOutputs(), sums))
      output.replaceAllUsesWith(sum.emit(builder, lookup.getLoc(), lut::rangeOf(output)));
  }
  removeDeadDigits(function);
}

void simplifyLookups(func::FuncOp function, const Scheme &scheme) {
  for (auto rewrite : {composeLookups, shareRotations, linearizeLookups})
    rewrite(function, scheme);
}

} // namespace luthier
