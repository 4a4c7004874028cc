// Upstream's analysis knows only builtin integers, so this one applies its rules to encrypted ones.
#include "compiler/analysis/RangeAnalysis.h"

#include "dialects/enc/Enc.h"

#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/SparseAnalysis.h"
#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"

using namespace mlir;

namespace luthier {
namespace {

struct RangeLattice : dataflow::Lattice<IntegerValueRange> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RangeLattice)
  using Lattice::Lattice;
};

ConstantIntRanges anyValueOf(Value value) {
  return ConstantIntRanges::maxRange(enc::widthOf(value));
}

template <typename Values>
ConstantIntRanges rangeOfValues(const Values &values, unsigned width) {
  uint64_t low = UINT64_MAX, high = 0;
  for (uint64_t value : values) {
    low = std::min(low, enc::lowBits(value, width));
    high = std::max(high, enc::lowBits(value, width));
  }
  return ConstantIntRanges::fromUnsigned(APInt(width, low), APInt(width, high));
}

/// The entries that an instruction of one operand can reach.
ConstantIntRanges inferTable(enc::Instruction op, const ConstantIntRanges &input, unsigned width) {
  auto reachable = llvm::seq_inclusive(input.umin().getZExtValue(), input.umax().getZExtValue());
  return rangeOfValues(llvm::map_range(reachable, [&](uint64_t x) { return op.compute(x); }),
                       width);
}

ConstantIntRanges infer(Operation *op, ArrayRef<ConstantIntRanges> in) {
  using namespace intrange;
  unsigned width = enc::widthOf(op->getResult(0));
  return TypeSwitch<Operation *, ConstantIntRanges>(op)
      .Case([&](enc::ConstantOp constant) { return rangeOfValues(constant.getValues(), width); })
      .Case([&](enc::AndOp) {
        APInt bound = llvm::APIntOps::umin(in[0].umax(), in[1].umax());
        return inferAnd(in).intersection(ConstantIntRanges::fromUnsigned(APInt(width, 0), bound));
      })
      .Case([&](enc::OrOp) { return inferOr(in); })
      .Case([&](enc::XorOp) { return inferXor(in); })
      .Case([&](enc::NotOp) {
        return ConstantIntRanges(~in[0].umax(), ~in[0].umin(), ~in[0].smax(), ~in[0].smin());
      })
      .Case([&](enc::AddOp) { return inferAdd(in); })
      .Case([&](enc::SubOp) { return inferSub(in); })
      .Case([&](enc::MulOp) { return inferMul(in); })
      .Case([&](enc::MinUOp) { return inferMinU(in); })
      .Case([&](enc::MaxUOp) { return inferMaxU(in); })
      .Case([&](enc::MinSOp) { return inferMinS(in); })
      .Case([&](enc::MaxSOp) { return inferMaxS(in); })
      .Case([&](enc::ExtUOp) { return extUIRange(in[0], width); })
      .Case([&](enc::ExtSOp) { return extSIRange(in[0], width); })
      .Case([&](enc::TruncOp) { return truncRange(in[0], width); })
      .Case([&](enc::SelectOp) { return in[1].rangeUnion(in[2]); })
      .Case([&](enc::SboxOp sbox) { return inferTable(sbox, in[0], width); })
      .Case([&](enc::LutOp lut) {
        return in.size() == 1 ? inferTable(lut, in[0], width)
                              : rangeOfValues(lut.getTable(), width);
      })
      .Case([&](enc::CmpOp cmp) {
        auto known = evaluatePred(static_cast<CmpPredicate>(cmp.getPredicate()), in[0], in[1]);
        return known ? ConstantIntRanges::constant(APInt(1, *known)) : anyValueOf(cmp);
      })
      .Default([&](Operation *) { return anyValueOf(op->getResult(0)); });
}

struct RangePropagation : dataflow::SparseForwardDataFlowAnalysis<RangeLattice> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RangePropagation)
  using SparseForwardDataFlowAnalysis::SparseForwardDataFlowAnalysis;

  LogicalResult visitOperation(Operation *op, ArrayRef<const RangeLattice *> operands,
                               ArrayRef<RangeLattice *> results) override {
    SmallVector<ConstantIntRanges, 3> ranges;
    for (const RangeLattice *operand : operands) {
      if (operand->getValue().isUninitialized())
        return success();
      ranges.push_back(operand->getValue().getValue());
    }
    propagateIfChanged(results[0], results[0]->join(IntegerValueRange(infer(op, ranges))));
    return success();
  }

  void setToEntryState(RangeLattice *lattice) override {
    propagateIfChanged(lattice, lattice->join(IntegerValueRange(anyValueOf(lattice->getAnchor()))));
  }
};

} // namespace

RangeAnalysis::RangeAnalysis(Operation *function)
    : solver(DataFlowConfig().setInterprocedural(false)) {
  // Without branches this needs no constant propagation, whose folding would edit the function.
  solver.load<dataflow::DeadCodeAnalysis>();
  solver.load<RangePropagation>();
  if (failed(solver.initializeAndRun(function)))
    solver.eraseAllStates();
}

ConstantIntRanges RangeAnalysis::rangeOf(Value value) const {
  const auto *lattice = solver.lookupState<RangeLattice>(value);
  return lattice && !lattice->getValue().isUninitialized() ? lattice->getValue().getValue()
                                                           : anyValueOf(value);
}

} // namespace luthier
