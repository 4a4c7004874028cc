#include "compiler/lowering/Circuits.h"

using namespace mlir;

namespace luthier {
namespace {

SmallVector<DigitField> wholeDigits(const DigitBuilder &builder, const Fields &integer) {
  return alignedFields(0, widthOf(integer), builder.scheme().digitBits());
}

LinearForm difference(DigitBuilder &builder, const Fields &lhs, const Fields &rhs,
                      DigitField part) {
  LinearForm result = asSum(slice(builder, lhs, part));
  result.add(asSum(slice(builder, rhs, part)), -1);
  return result;
}

/// Makes the top fields count negatively for their sign bits, so that an unsigned comparison of the
/// two integers is a signed one of the originals.
void weighSignBits(DigitBuilder &builder, Field &lhs, Field &rhs) {
  auto flipSign = [](int64_t value, Field field) { return value ^ 1 << (field.bits - 1); };
  if (lhs.bits == rhs.bits && lhs.bits > 1 && builder.fitsOneLookup({lhs.digit, rhs.digit}) &&
      2 * lhs.bits <= builder.scheme().digitBits()) {
    // Only their difference matters, and one lookup gives that.
    lhs.digit = builder.tabulate({lhs.digit, rhs.digit}, [&](ArrayRef<int64_t> x) {
      return flipSign(x[0], lhs) - flipSign(x[1], rhs);
    });
    rhs.digit = builder.constant(0);
    return;
  }
  for (Field *top : {&lhs, &rhs})
    top->digit =
        builder.tabulate(top->digit, [&](ArrayRef<int64_t> x) { return flipSign(x[0], *top); });
}

} // namespace

Fields buildBitwise(DigitBuilder &builder, const Fields &lhs, const Fields &rhs,
                    function_ref<uint64_t(ArrayRef<uint64_t>)> function) {
  auto operandsAt = [&](DigitField part) {
    return std::array{slice(builder, lhs, part), slice(builder, rhs, part)};
  };
  Fields result;
  for (DigitField whole : wholeDigits(builder, lhs)) {
    unsigned bits = builder.scheme().digitBits();
    if (!builder.fitsOneLookup(digitsOf(operandsAt(whole))))
      bits /= 2;
    for (DigitField part : alignedFields(whole.shift, whole.shift + whole.bits, bits)) {
      for (Field field : tabulateFields(builder, operandsAt(part), 0, part.bits, function))
        result.push_back({field.digit, part.shift + field.shift, field.bits});
    }
  }
  return result;
}

Value buildLessThan(DigitBuilder &builder, Fields lhs, Fields rhs, bool isSigned) {
  if (isSigned)
    weighSignBits(builder, lhs.back(), rhs.back());
  Value borrow = builder.constant(0);
  for (DigitField part : wholeDigits(builder, lhs)) {
    LinearForm column = difference(builder, lhs, rhs, part);
    column.add({borrow, -1});
    borrow = builder.applyToSum(column, [](int64_t x) { return x < 0; });
  }
  return borrow;
}

Value buildNotEqual(DigitBuilder &builder, const Fields &lhs, const Fields &rhs) {
  auto isNonzero = [](int64_t x) -> int64_t { return x != 0; };
  LinearForm mismatches;
  for (DigitField part : wholeDigits(builder, lhs)) {
    if (mismatches.range().high == maxTestableCount(builder.scheme()))
      mismatches = asSum({{builder.applyToSum(mismatches, isNonzero), 0, 1}});
    mismatches.add({builder.applyToSum(difference(builder, lhs, rhs, part), isNonzero), 1});
  }
  return builder.applyToSum(mismatches, isNonzero);
}

Fields buildSelect(DigitBuilder &builder, Value condition, const Fields &ifTrue,
                   const Fields &ifFalse) {
  if (lut::Range known = lut::rangeOf(condition); known.size() == 1)
    return known.low ? ifTrue : ifFalse;
  Fields result;
  for (DigitField part : wholeDigits(builder, ifTrue)) {
    std::array choices = {digitAt(builder, ifFalse, part), digitAt(builder, ifTrue, part)};
    result.push_back({builder.choose(condition, choices), part.shift, part.bits});
  }
  return result;
}

int64_t maxTestableCount(const Scheme &scheme) {
  return digitCapacity(scheme) - (hasSelections(scheme) ? 0 : 1);
}

Fields buildSignExtension(DigitBuilder &builder, Fields input, unsigned width) {
  Field top = input.back();
  Fields sign = {{top.digit, 0, top.bits}};
  llvm::append_range(
      input, tabulateFields(builder, sign, widthOf(input), width,
                            [&](ArrayRef<uint64_t> x) { return -(x[0] >> (top.bits - 1)); }));
  return input;
}

} // namespace luthier
