// Folders. MLIR moves the constant operand of a commutative operation to the right.
#include "dialects/enc/Enc.h"

using namespace mlir;
using namespace luthier::enc;

namespace {

OpFoldResult splat(Operation *op, uint64_t value) {
  return DenseI64ArrayAttr::get(op->getContext(), {static_cast<int64_t>(value)});
}

/// Whether every element of a constant equals the low bits of `expected`.
bool isSplatOf(Attribute constant, int64_t expected, Type type) {
  auto values = dyn_cast_if_present<DenseI64ArrayAttr>(constant);
  return values && llvm::all_of(values.asArrayRef(), [&](uint64_t value) {
           return lowBits(value ^ expected, widthOf(type)) == 0;
         });
}

OpFoldResult foldConstants(Instruction op, ArrayRef<Attribute> operands) {
  size_t count = 1;
  for (Attribute operand : operands) {
    auto values = dyn_cast_if_present<DenseI64ArrayAttr>(operand);
    if (!values)
      return {};
    count = std::max<size_t>(count, values.size());
  }
  SmallVector<int64_t> results;
  for (size_t index = 0; index < count; ++index) {
    SmallVector<uint64_t> elements;
    for (auto [operand, type] : llvm::zip_equal(operands, op->getOperandTypes()))
      elements.push_back(elementOf(cast<DenseI64ArrayAttr>(operand), index, type));
    results.push_back(op.evaluate(elements));
  }
  return DenseI64ArrayAttr::get(op->getContext(), results);
}

/// The algebra of a binary operation.
struct Laws {
  /// x op identity = x.
  int64_t identity;
  /// x op absorbing = absorbing.
  std::optional<int64_t> absorbing;
  /// x op x = x.
  bool isIdempotent = false;
  /// x op x = 0.
  bool cancelsItself = false;
};

OpFoldResult foldBinary(Operation *op, ArrayRef<Attribute> operands, const Laws &laws) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (isSplatOf(operands[1], laws.identity, rhs.getType()) || (laws.isIdempotent && lhs == rhs))
    return lhs;
  if (laws.absorbing && isSplatOf(operands[1], *laws.absorbing, rhs.getType()))
    return rhs;
  if (laws.cancelsItself && lhs == rhs)
    return splat(op, 0);
  return foldConstants(cast<Instruction>(op), operands);
}

constexpr Laws meetLaws = {.identity = -1, .absorbing = 0, .isIdempotent = true};
constexpr Laws joinLaws = {.identity = 0, .absorbing = -1, .isIdempotent = true};
constexpr Laws differenceLaws = {.identity = 0, .cancelsItself = true};

/// Two casts of one kind are one cast.
template <typename CastOp>
OpFoldResult foldCast(CastOp op, ArrayRef<Attribute> operands) {
  auto inner = op.getInput().template getDefiningOp<CastOp>();
  if (!inner)
    return foldConstants(op, operands);
  op.getInputMutable().assign(inner.getInput());
  return op.getResult();
}

} // namespace

Operation *EncDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                           Location location) {
  return ConstantOp::create(builder, location, type, cast<DenseI64ArrayAttr>(value));
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValuesAttr(); }

OpFoldResult AndOp::fold(FoldAdaptor in) { return foldBinary(*this, in.getOperands(), meetLaws); }
OpFoldResult MinUOp::fold(FoldAdaptor in) { return foldBinary(*this, in.getOperands(), meetLaws); }
OpFoldResult OrOp::fold(FoldAdaptor in) { return foldBinary(*this, in.getOperands(), joinLaws); }
OpFoldResult MaxUOp::fold(FoldAdaptor in) { return foldBinary(*this, in.getOperands(), joinLaws); }

OpFoldResult XorOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), differenceLaws);
}

OpFoldResult SubOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), differenceLaws);
}

OpFoldResult AddOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 0});
}

OpFoldResult MulOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 1, .absorbing = 0});
}

OpFoldResult MinSOp::fold(FoldAdaptor in) {
  unsigned width = widthOf(getType());
  return foldBinary(*this, in.getOperands(),
                    {llvm::maxIntN(width), llvm::minIntN(width), /*isIdempotent=*/true});
}

OpFoldResult MaxSOp::fold(FoldAdaptor in) {
  unsigned width = widthOf(getType());
  return foldBinary(*this, in.getOperands(),
                    {llvm::minIntN(width), llvm::maxIntN(width), /*isIdempotent=*/true});
}

OpFoldResult DivUOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 1});
}

OpFoldResult DivSOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 1});
}

OpFoldResult ShlOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 0});
}

OpFoldResult ShrUOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 0});
}

OpFoldResult ShrSOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 0});
}

OpFoldResult RotlOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 0});
}

OpFoldResult RotrOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), {.identity = 0});
}

OpFoldResult RemUOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), differenceLaws);
}

OpFoldResult RemSOp::fold(FoldAdaptor in) {
  return foldBinary(*this, in.getOperands(), differenceLaws);
}

OpFoldResult AbsOp::fold(FoldAdaptor in) { return foldConstants(*this, in.getOperands()); }
OpFoldResult PopcountOp::fold(FoldAdaptor in) { return foldConstants(*this, in.getOperands()); }
OpFoldResult CtlzOp::fold(FoldAdaptor in) { return foldConstants(*this, in.getOperands()); }
OpFoldResult CttzOp::fold(FoldAdaptor in) { return foldConstants(*this, in.getOperands()); }

OpFoldResult NotOp::fold(FoldAdaptor in) {
  if (auto inner = getInput().getDefiningOp<NotOp>())
    return inner.getInput();
  return foldConstants(*this, in.getOperands());
}

OpFoldResult ExtUOp::fold(FoldAdaptor in) { return foldCast(*this, in.getOperands()); }
OpFoldResult ExtSOp::fold(FoldAdaptor in) { return foldCast(*this, in.getOperands()); }

OpFoldResult TruncOp::fold(FoldAdaptor in) {
  Operation *inner = getInput().getDefiningOp();
  if (isa_and_present<ExtUOp, ExtSOp>(inner) && inner->getOperand(0).getType() == getType())
    return inner->getOperand(0);
  return foldCast(*this, in.getOperands());
}

OpFoldResult SboxOp::fold(FoldAdaptor in) { return foldConstants(*this, in.getOperands()); }

OpFoldResult CmpOp::fold(FoldAdaptor in) {
  if (getLhs() == getRhs())
    return splat(*this, compute({0, 0}));
  return foldConstants(*this, in.getOperands());
}

OpFoldResult SelectOp::fold(FoldAdaptor in) {
  Type bit = getCondition().getType();
  if (getIfTrue() == getIfFalse() || isSplatOf(in.getCondition(), 1, bit))
    return getIfTrue();
  if (isSplatOf(in.getCondition(), 0, bit))
    return getIfFalse();
  return foldConstants(*this, in.getOperands());
}

OpFoldResult LutOp::fold(FoldAdaptor in) {
  unsigned width = widthOf(getType());
  if (isSplatOf(getTableAttr(), getTable().front(), getType()))
    return splat(*this, lowBits(getTable().front(), width));
  bool isIdentity = getInputs().size() == 1 && getInputs().front().getType() == getType() &&
                    llvm::all_of(llvm::enumerate(getTable()), [&](auto entry) {
                      return lowBits(entry.value(), width) == entry.index();
                    });
  if (isIdentity)
    return getInputs().front();
  return foldConstants(*this, in.getOperands());
}
