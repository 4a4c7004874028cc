#include "compiler/lowering/EncToLut.h"

#include "compiler/Passes.h"
#include "compiler/analysis/RangeAnalysis.h"
#include "compiler/frontend/Entry.h"
#include "compiler/lowering/Circuits.h"
#include "compiler/transforms/Lookups.h"
#include "dialects/enc/Enc.h"

#include <variant>

using namespace mlir;

namespace luthier {

#define GEN_PASS_DEF_ENCTOLUTPASS
#include "compiler/Passes.h.inc"

namespace {

/// Whether `op` takes operands whose carries are pending.
bool isLinear(Operation *op) { return isa<enc::AddOp, enc::SubOp, enc::NotOp, enc::TruncOp>(op); }

/// A comparison as one of the two that have circuits.
struct Comparison {
  bool isOrder, isSigned, swaps, negates;
};

Comparison decompose(enc::Predicate predicate) {
  using enum enc::Predicate;
  auto isOneOf = [&](std::initializer_list<enc::Predicate> set) {
    return llvm::is_contained(set, predicate);
  };
  return {.isOrder = !isOneOf({eq, ne}),
          .isSigned = isOneOf({slt, sle, sgt, sge}),
          .swaps = isOneOf({sle, sgt, ule, ugt}),
          .negates = isOneOf({eq, sle, sge, ule, uge})};
}

class FunctionLowering {
public:
  FunctionLowering(func::FuncOp function, const Scheme &scheme)
      : function(function), scheme(scheme), ranges(function),
        builder(*body, function.getLoc(), scheme) {}

  void run() {
    for (BlockArgument argument : function.getArguments())
      lowerArgument(argument);
    for (Operation &op : function.front().without_terminator()) {
      builder.setLocation(op.getLoc());
      Value result = op.getResult(0);
      integers[result] = lower(&op);
      // If any user needs the carries, the linear ones may as well start from the result.
      if (std::holds_alternative<Fields>(integers[result]) ||
          !llvm::all_of(result.getUsers(), isLinear))
        settle(result);
    }
    lowerReturn(function.front().getTerminator());
  }

private:
  using Integer = std::variant<Fields, LinearForm>;

  void lowerArgument(BlockArgument argument) {
    unsigned width = enc::widthOf(argument);
    Fields stored, aligned;
    for (auto [shift, bits] : scheme.inputEncoding(width).fields) {
      Type type = lut::digitType(function.getContext(), {0, (1 << bits) - 1});
      stored.push_back({body->addArgument(type, argument.getLoc()), shift, bits});
    }
    for (DigitField part : alignedFields(0, width, scheme.digitBits()))
      for (Field field : slice(builder, stored, part))
        aligned.push_back({field.digit, part.shift + field.shift, field.bits});
    integers[argument] = aligned;
  }

  void lowerReturn(Operation *terminator) {
    builder.setLocation(terminator->getLoc());
    OpBuilder end(function.getContext());
    end.setInsertionPointToEnd(body.get());
    SmallVector<Value> digits;
    SmallVector<DictionaryAttr> attributes;
    for (auto [column, result] : llvm::enumerate(terminator->getOperands()))
      for (DigitField part : storedFields(fieldsOf(result))) {
        digits.push_back(digitAt(builder, fieldsOf(result), part));
        Attribute field = end.getDenseI32ArrayAttr(
            {static_cast<int>(column), static_cast<int>(part.shift), static_cast<int>(part.bits)});
        attributes.push_back(end.getDictionaryAttr({{lut::fieldAttribute, field}}));
      }
    func::ReturnOp::create(end, terminator->getLoc(), digits);
    function.setFunctionType(end.getFunctionType(body->getArgumentTypes(), TypeRange(digits)));
    function.removeArgAttrsAttr();
    function.setAllResultAttrs(attributes);
    function.front().erase();
    function.push_back(body.release());
  }

  /// A result keeps its fields, which adds no noise, but a constant one joins its neighbour.
  SmallVector<DigitField> storedFields(const Fields &fields) const {
    SmallVector<DigitField> parts;
    for (Field field : fields) {
      if (lut::rangeOf(field.digit).size() == 1 && field.shift % scheme.digitBits() != 0)
        parts.back().bits += field.bits;
      else
        parts.push_back({field.shift, field.bits});
    }
    return parts;
  }

  Integer lower(Operation *op) {
    unsigned width = enc::widthOf(op->getResult(0));
    if (auto constant = dyn_cast<enc::ConstantOp>(op))
      return propagateCarries(builder, {.constant = constant.getValues().front()}, width);
    if (isLinear(op))
      return wrapCoefficients(lowerLinear(op), width);

    auto in = llvm::map_to_vector<3>(op->getOperands(), [&](Value v) { return fieldsOf(v); });
    if (isa<enc::ExtUOp>(op))
      return propagateCarries(builder, asSum(in[0]), width);
    if (isa<enc::ExtSOp>(op))
      return buildSignExtension(builder, in[0], width);

    auto instruction = cast<enc::Instruction>(op);
    auto compute = [&](ArrayRef<uint64_t> operands) { return instruction.compute(operands); };
    if (isa<enc::AndOp, enc::OrOp, enc::XorOp>(op))
      return buildBitwise(builder, in[0], in[1], compute);
    if (isa<enc::MulOp>(op))
      return wrapCoefficients(buildProduct(builder, in[0], in[1]), width);
    if (isa<enc::LutOp, enc::SboxOp>(op) ||
        lut::combinationCount(digitsOf(in)) <= digitCapacity(scheme))
      return tabulateFields(builder, in, 0, width, compute);
    if (isa<enc::SelectOp>(op))
      return buildSelect(builder, in[0].front().digit, in[1], in[2]);
    if (auto cmp = dyn_cast<enc::CmpOp>(op))
      return lowerComparison(decompose(cmp.getPredicate()), in[0], in[1]);

    Value isLess = buildLessThan(builder, in[0], in[1], isa<enc::MinSOp, enc::MaxSOp>(op));
    return isa<enc::MinUOp, enc::MinSOp>(op) ? buildSelect(builder, isLess, in[0], in[1])
                                             : buildSelect(builder, isLess, in[1], in[0]);
  }

  LinearForm lowerLinear(Operation *op) {
    Value lhs = op->getOperand(0);
    if (isa<enc::TruncOp>(op))
      return termsOf(lhs);
    if (isa<enc::NotOp>(op)) {
      LinearForm complement = {.constant = -1};
      complement.add(termsOf(lhs), -1);
      return complement;
    }
    // Several additions share one round of carries, but only so many: a column must stay small
    // enough for its noise to be curable, and compile time linear.
    Value rhs = op->getOperand(1);
    size_t maxTerms = 2 * std::max(enc::widthOf(lhs), 8U);
    auto termCount = [&](Value value) { return termsOf(value).terms.size(); };
    Value longer = termCount(lhs) >= termCount(rhs) ? lhs : rhs;
    for (Value operand : {longer, lhs, rhs})
      if (termCount(lhs) + termCount(rhs) > maxTerms)
        settle(operand);
    LinearForm total = termsOf(lhs);
    total.add(termsOf(rhs), isa<enc::SubOp>(op) ? -1 : 1);
    return total;
  }

  Fields lowerComparison(Comparison how, const Fields &lhs, const Fields &rhs) {
    Value bit = how.isOrder ? buildLessThan(builder, how.swaps ? rhs : lhs, how.swaps ? lhs : rhs,
                                            how.isSigned)
                            : buildNotEqual(builder, lhs, rhs);
    return {{builder.tabulate(bit, [&](ArrayRef<int64_t> x) { return x[0] ^ how.negates; }), 0, 1}};
  }

  /// Propagates the carries of `value`, and gives its digits the bounds that are known of it.
  void settle(Value value) {
    Integer &integer = integers[value];
    if (auto *sum = std::get_if<LinearForm>(&integer))
      integer = propagateCarries(builder, *sum, enc::widthOf(value));
    ConstantIntRanges range = ranges.rangeOf(value);
    uint64_t low = range.umin().getZExtValue(), high = range.umax().getZExtValue();
    for (auto &[digit, shift, bits] : std::get<Fields>(integer)) {
      if (low >> shift >> bits != high >> shift >> bits)
        continue;
      lut::Range known = lut::rangeOf(digit);
      digit = builder.sum({{{digit, 1}}}, {std::max(known.low, bitsOf(low, shift, bits)),
                                           std::min(known.high, bitsOf(high, shift, bits))});
    }
  }

  const Fields &fieldsOf(Value value) const { return std::get<Fields>(integers.at(value)); }

  LinearForm termsOf(Value value) const {
    const auto *sum = std::get_if<LinearForm>(&integers.at(value));
    return sum ? *sum : asSum(fieldsOf(value));
  }

  func::FuncOp function;
  const Scheme &scheme;
  RangeAnalysis ranges;
  std::unique_ptr<Block> body = std::make_unique<Block>();
  DigitBuilder builder;
  DenseMap<Value, Integer> integers;
};

struct EncToLutPass : impl::EncToLutPassBase<EncToLutPass> {
  void runOnOperation() override {
    const Scheme *scheme = schemeOf(getOperation());
    if (!scheme || failed(checkScalarLanguage(getOperation())))
      return signalPassFailure();
    lowerToDigits(getOperation(), *scheme);
  }
};

} // namespace

void lowerToDigits(func::FuncOp function, const Scheme &scheme) {
  FunctionLowering(function, scheme).run();
  removeDeadDigits(function);
}

} // namespace luthier
