// Upstream's analyses know only builtin integers, so this one applies their rules to encrypted
// ones.
#include "compiler/analysis/RangeAnalysis.h"

#include "compiler/analysis/Instructions.h"

#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/SparseAnalysis.h"
#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"
#include "llvm/Support/KnownBits.h"

using namespace mlir;
using llvm::KnownBits;

namespace luthier {
namespace {

struct Facts {
  IntegerValueRange range;
  KnownBits bits;

  /// Bounds fix the bits that they share at the top, and known bits bound a value.
  static Facts combining(const ConstantIntRanges &range, KnownBits bits) {
    APInt shared =
        APInt::getHighBitsSet(bits.getBitWidth(), (range.umin() ^ range.umax()).countl_zero());
    bits.One |= range.umin() & shared;
    bits.Zero |= ~range.umin() & shared;
    return {range.intersection({bits.getMinValue(), bits.getMaxValue(), bits.getSignedMinValue(),
                                bits.getSignedMaxValue()}),
            bits};
  }

  static Facts none(unsigned width) { return {ConstantIntRanges::maxRange(width), width}; }

  static Facts join(const Facts &lhs, const Facts &rhs) {
    if (lhs.range.isUninitialized() || rhs.range.isUninitialized())
      return lhs.range.isUninitialized() ? rhs : lhs;
    return {IntegerValueRange::join(lhs.range, rhs.range), lhs.bits.intersectWith(rhs.bits)};
  }

  bool operator==(const Facts &other) const {
    return range == other.range && (range.isUninitialized() || bits == other.bits);
  }

  void print(raw_ostream &stream) const { stream << range << " " << bits; }
};

struct FactsLattice : dataflow::Lattice<Facts> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FactsLattice)
  using Lattice::Lattice;
};

template <typename Values>
Facts factsOfValues(const Values &values, unsigned width) {
  uint64_t low = UINT64_MAX, high = 0, always = UINT64_MAX, ever = 0;
  int64_t signedLow = INT64_MAX, signedHigh = INT64_MIN;
  for (uint64_t entry : values) {
    uint64_t value = enc::lowBits(entry, width);
    low = std::min(low, value);
    high = std::max(high, value);
    signedLow = std::min(signedLow, llvm::SignExtend64(value, width));
    signedHigh = std::max(signedHigh, llvm::SignExtend64(value, width));
    always &= value;
    ever |= value;
  }
  auto number = [&](uint64_t value) { return APInt(width, enc::lowBits(value, width)); };
  KnownBits bits(width);
  bits.One = number(always);
  bits.Zero = number(~ever);
  return {ConstantIntRanges(number(low), number(high), number(signedLow), number(signedHigh)),
          bits};
}

/// The entries that an instruction of one operand can reach.
Facts inferTable(enc::Instruction op, const ConstantIntRanges &input, unsigned width) {
  auto reachable = llvm::seq_inclusive(input.umin().getZExtValue(), input.umax().getZExtValue());
  return factsOfValues(llvm::map_range(reachable, [&](uint64_t x) { return op.compute(x); }),
                       width);
}

/// A shift by a constant moves each bit's facts as it moves the bit.
Facts inferShift(enc::Instruction op, const ConstantIntRanges &input, const KnownBits &known,
                 uint64_t amount, unsigned width) {
  auto shifted = [&](const APInt &x) {
    return APInt(width, op.evaluate({x.getZExtValue(), amount}));
  };
  KnownBits bits(width);
  bits.One = shifted(known.One);
  bits.Zero = ~shifted(~known.Zero);
  ConstantIntRanges range = ConstantIntRanges::maxRange(width);
  if (isa<enc::ShrUOp>(op))
    range = ConstantIntRanges::fromUnsigned(shifted(input.umin()), shifted(input.umax()));
  if (isa<enc::ShrSOp>(op))
    range = ConstantIntRanges::fromSigned(shifted(input.smin()), shifted(input.smax()));
  if (isa<enc::ShlOp>(op))
    range = intrange::inferMul({input, ConstantIntRanges::constant(shifted(APInt(width, 1)))});
  return Facts::combining(range, bits);
}

Facts infer(Operation *op, ArrayRef<ConstantIntRanges> in, ArrayRef<KnownBits> bits) {
  using namespace intrange;
  unsigned width = enc::widthOf(op->getResult(0));
  if (auto amount = isShift(op) ? constantOf(op->getOperand(1)) : std::nullopt)
    return inferShift(cast<enc::Instruction>(op), in[0], bits[0], *amount, width);
  auto both = Facts::combining;
  auto either = [&] { return bits[bits.size() - 2].intersectWith(bits.back()); };
  return TypeSwitch<Operation *, Facts>(op)
      .Case([&](enc::ConstantOp constant) { return factsOfValues(constant.getValues(), width); })
      .Case([&](enc::AndOp) {
        APInt bound = llvm::APIntOps::umin(in[0].umax(), in[1].umax());
        return both(ConstantIntRanges::fromUnsigned(APInt(width, 0), bound), bits[0] & bits[1]);
      })
      .Case([&](enc::OrOp) { return both(inferOr(in), bits[0] | bits[1]); })
      .Case([&](enc::XorOp) { return both(inferXor(in), bits[0] ^ bits[1]); })
      .Case([&](enc::NotOp) {
        return both({~in[0].umax(), ~in[0].umin(), ~in[0].smax(), ~in[0].smin()},
                    bits[0] ^ KnownBits::makeConstant(APInt::getAllOnes(width)));
      })
      .Case([&](enc::AddOp) { return both(inferAdd(in), KnownBits::add(bits[0], bits[1])); })
      .Case([&](enc::SubOp) { return both(inferSub(in), KnownBits::sub(bits[0], bits[1])); })
      .Case([&](enc::MulOp) { return both(inferMul(in), KnownBits::mul(bits[0], bits[1])); })
      .Case([&](enc::MinUOp) { return both(inferMinU(in), either()); })
      .Case([&](enc::MaxUOp) { return both(inferMaxU(in), either()); })
      .Case([&](enc::MinSOp) { return both(inferMinS(in), either()); })
      .Case([&](enc::MaxSOp) { return both(inferMaxS(in), either()); })
      .Case([&](enc::ExtUOp) { return both(extUIRange(in[0], width), bits[0].zext(width)); })
      .Case([&](enc::ExtSOp) { return both(extSIRange(in[0], width), bits[0].sext(width)); })
      .Case([&](enc::TruncOp) { return both(truncRange(in[0], width), bits[0].trunc(width)); })
      .Case([&](enc::SelectOp) { return both(in[1].rangeUnion(in[2]), either()); })
      .Case([&](enc::SboxOp sbox) { return inferTable(sbox, in[0], width); })
      .Case([&](enc::LutOp lut) {
        return in.size() == 1 ? inferTable(lut, in[0], width)
                              : factsOfValues(lut.getTable(), width);
      })
      .Case([&](enc::CmpOp cmp) {
        auto known = evaluatePred(static_cast<CmpPredicate>(cmp.getPredicate()), in[0], in[1]);
        return known ? factsOfValues(std::array{*known}, 1) : Facts::none(1);
      })
      .Default([&](Operation *) { return Facts::none(width); });
}

struct FactsPropagation : dataflow::SparseForwardDataFlowAnalysis<FactsLattice> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FactsPropagation)
  using SparseForwardDataFlowAnalysis::SparseForwardDataFlowAnalysis;

  LogicalResult visitOperation(Operation *op, ArrayRef<const FactsLattice *> operands,
                               ArrayRef<FactsLattice *> results) override {
    SmallVector<ConstantIntRanges, 3> ranges;
    SmallVector<KnownBits, 3> bits;
    for (const FactsLattice *operand : operands) {
      const Facts &facts = operand->getValue();
      if (facts.range.isUninitialized())
        return success();
      ranges.push_back(facts.range.getValue());
      bits.push_back(facts.bits);
    }
    propagateIfChanged(results[0], results[0]->join(infer(op, ranges, bits)));
    return success();
  }

  void setToEntryState(FactsLattice *lattice) override {
    propagateIfChanged(lattice, lattice->join(Facts::none(enc::widthOf(lattice->getAnchor()))));
  }
};

Facts factsOf(const DataFlowSolver &solver, Value value) {
  const auto *lattice = solver.lookupState<FactsLattice>(value);
  return lattice && !lattice->getValue().range.isUninitialized() ? lattice->getValue()
                                                                 : Facts::none(enc::widthOf(value));
}

} // namespace

RangeAnalysis::RangeAnalysis(Operation *function)
    : solver(DataFlowConfig().setInterprocedural(false)) {
  // Without branches this needs no constant propagation, whose folding would edit the function.
  solver.load<dataflow::DeadCodeAnalysis>();
  solver.load<FactsPropagation>();
  if (failed(solver.initializeAndRun(function)))
    solver.eraseAllStates();
}

ConstantIntRanges RangeAnalysis::rangeOf(Value value) const {
  return factsOf(solver, value).range.getValue();
}

BitFacts RangeAnalysis::bitsOf(Value value) const {
  KnownBits bits = factsOf(solver, value).bits;
  return {(~(bits.Zero | bits.One)).getZExtValue(), bits.One.getZExtValue()};
}

unsigned RangeAnalysis::signedWidthOf(Value value) const {
  ConstantIntRanges range = rangeOf(value);
  return std::max(range.smin().getSignificantBits(), range.smax().getSignificantBits());
}

} // namespace luthier
