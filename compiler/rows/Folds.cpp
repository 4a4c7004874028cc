#include "compiler/rows/Folds.h"

#include "dialects/enc/Enc.h"

#include <bit>

using namespace mlir;

namespace luthier {
namespace {

/// A sum has room for 2 to this power rows, unless that would pass `sumWidth`.
constexpr unsigned rowCountBits = 32;

Type integerType(Builder &builder, unsigned width) {
  return enc::IntType::get(builder.getContext(), width);
}

Value addArgument(ImplicitLocOpBuilder &builder, unsigned width) {
  return builder.getBlock()->addArgument(integerType(builder, width), builder.getLoc());
}

Value flip(ImplicitLocOpBuilder &builder, Value value, uint64_t bits) {
  if (bits == 0)
    return value;
  Value mask = enc::ConstantOp::create(builder, value.getType(),
                                       builder.getDenseI64ArrayAttr(static_cast<int64_t>(bits)));
  return enc::XorOp::create(builder, value, mask);
}

Value combine(ImplicitLocOpBuilder &builder, const Fold &fold, ArrayRef<Value> rows) {
  if (rows.size() == 1)
    return rows.front();
  Value lhs = combine(builder, fold, rows.take_front(rows.size() / 2));
  Value rhs = combine(builder, fold, rows.drop_front(rows.size() / 2));
  if (fold.isSum)
    return enc::AddOp::create(builder, lhs, rhs);
  return enc::MaxUOp::create(builder, lhs, rhs);
}

} // namespace

Fold::Fold(Reduce kind, bool isSigned, Value value, const ConstantIntRanges &range)
    : isSum(kind == Reduce::Sum), bits(enc::widthOf(value)) {
  if (isSum) {
    isSigned &= range.smin().isNegative();
    bits = isSigned ? std::max(range.smin().getSignificantBits(), range.smax().getSignificantBits())
                    : std::max(range.umax().getActiveBits(), 1U);
  }
  mergedBits = isSum ? std::min(bits + rowCountBits, sumWidth) : bits;
  if (isSigned)
    flipped = uint64_t{1} << (bits - 1);
  if (kind == Reduce::Min)
    flipped = enc::lowBits(~flipped, bits);
}

Value Fold::contribution(ImplicitLocOpBuilder &builder, Value value) const {
  return flip(builder, resize(builder, value, bits), flipped);
}

uint64_t Fold::maxRows() const {
  return isSum ? uint64_t{1} << (mergedBits - bits) : std::numeric_limits<uint64_t>::max();
}

unsigned Fold::bitsAfter(unsigned merges) const {
  return std::min(bits + merges * std::countr_zero(mergeFanIn), mergedBits);
}

Function openPart(ImplicitLocOpBuilder &builder) {
  Function function =
      func::FuncOp::create(builder.getLoc(), "main", builder.getFunctionType({}, {}));
  builder.setInsertionPointToEnd(function->addEntryBlock());
  return function;
}

void closePart(ImplicitLocOpBuilder &builder, ValueRange results) {
  Block *body = builder.getBlock();
  func::ReturnOp::create(builder, results);
  cast<func::FuncOp>(body->getParentOp())
      .setFunctionType(builder.getFunctionType(body->getArgumentTypes(), results.getTypes()));
}

Value resize(ImplicitLocOpBuilder &builder, Value value, unsigned width) {
  if (width < enc::widthOf(value))
    return enc::TruncOp::create(builder, integerType(builder, width), value);
  if (width > enc::widthOf(value))
    return enc::ExtUOp::create(builder, integerType(builder, width), value);
  return value;
}

Function buildMerge(Location location, ArrayRef<Fold> folds, unsigned merges) {
  ImplicitLocOpBuilder builder(location, location.getContext());
  Function function = openPart(builder);
  std::vector<SmallVector<Value>> rows(folds.size());
  for (size_t row = 0; row < mergeFanIn; ++row)
    for (auto [fold, values] : llvm::zip_equal(folds, rows))
      values.push_back(resize(builder, addArgument(builder, fold.bitsAfter(merges)),
                              fold.bitsAfter(merges + 1)));
  SmallVector<Value> results;
  for (auto [fold, values] : llvm::zip_equal(folds, rows))
    results.push_back(combine(builder, fold, values));
  closePart(builder, results);
  return function;
}

Function buildFinish(Location location, ArrayRef<Fold> folds) {
  ImplicitLocOpBuilder builder(location, location.getContext());
  Function function = openPart(builder);
  SmallVector<Value> results;
  for (const Fold &fold : folds) {
    Value total = addArgument(builder, fold.mergedBits);
    Value offset = addArgument(builder, fold.mergedBits);
    if (fold.bias() != 0) {
      total = enc::SubOp::create(builder, total, offset);
      if (fold.mergedBits < sumWidth)
        total = enc::ExtSOp::create(builder, integerType(builder, sumWidth), total);
    }
    results.push_back(fold.isSum ? resize(builder, total, sumWidth)
                                 : flip(builder, total, fold.flipped));
  }
  closePart(builder, results);
  return function;
}

} // namespace luthier
