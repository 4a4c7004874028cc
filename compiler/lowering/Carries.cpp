// Carry propagation. A column is the terms of a sum that start within some bits, as a small number.
// From the lowest bit up, each column becomes a field and a carry into the rest of the sum.
#include "compiler/lowering/Fields.h"

#include <bit>

using namespace mlir;

namespace luthier {
namespace {

class CarryChain {
public:
  CarryChain(DigitBuilder &builder, const LinearForm &sum, unsigned width)
      : builder(builder), scheme(builder.scheme()), digitBits(scheme.digitBits()), rest(sum),
        width(width) {}

  Fields run() {
    while (shift < width) {
      rest = wrapCoefficients(rest, width);
      unsigned room = alignedFields(shift, width, digitBits).front().bits;
      if (!takeFreeField(room) && !takeFieldByLookup(room))
        compress(room);
    }
    return fields;
  }

private:
  struct Division {
    Value remainder, quotient;
  };

  bool startsWithin(Term term, unsigned bits) const {
    return std::countr_zero<uint64_t>(term.coefficient) < static_cast<int>(shift + bits);
  }

  LinearForm column(unsigned bits) const {
    LinearForm result = {.constant = bitsOf(rest.constant, shift, bits)};
    for (Term term : rest.terms)
      if (startsWithin(term, bits))
        result.append({term.digit, term.coefficient >> shift});
    return result;
  }

  void removeColumn(unsigned bits) {
    llvm::erase_if(rest.terms, [&](Term term) { return startsWithin(term, bits); });
    rest.constant -= bitsOf(rest.constant, shift, bits) << shift;
  }

  /// Adds to the rest of the sum, `offset` bits above the current bit.
  void addToRest(const LinearForm &form, unsigned offset = 0) {
    rest.constant += form.constant << (shift + offset);
    for (Term term : form.terms)
      rest.append({term.digit, term.coefficient << (shift + offset)});
  }

  void addToRest(Value digit, unsigned offset) { addToRest(LinearForm{{{digit, 1}}}, offset); }

  void emit(unsigned bits, Division division) {
    removeColumn(bits);
    addToRest(division.quotient, bits);
    fields.push_back({division.remainder, shift, bits});
    shift += bits;
  }

  /// A column whose carry is always the same needs no lookup. The narrowest is taken, since joining
  /// fields later is free and splitting them is not.
  bool takeFreeField(unsigned room) {
    for (unsigned bits = 1; bits <= room; ++bits) {
      LinearForm sum = column(bits);
      if (bits < room && column(bits + 1).terms.empty())
        continue;
      int64_t carry = sum.range().low >> bits;
      if (sum.range().high >> bits != carry)
        continue;
      sum.constant -= carry << bits;
      emit(bits, {builder.sum(sum), builder.constant(carry)});
      return true;
    }
    return false;
  }

  /// Takes the widest column that one rotation can divide.
  bool takeFieldByLookup(unsigned room) {
    for (unsigned bits = room; bits > 0; --bits)
      if (std::optional<Division> division = divide(column(bits), bits)) {
        emit(bits, *division);
        return true;
      }
    return false;
  }

  std::optional<Division> divide(const LinearForm &sum, unsigned bits) {
    lut::Range range = sum.range();
    if (range.size() <= digitCapacity(scheme))
      return Division{builder.applyToSum(sum, [&](int64_t x) { return bitsOf(x, 0, bits); }),
                      builder.applyToSum(sum, [&](int64_t x) { return x >> bits; })};
    if (!hasSelections(scheme))
      return std::nullopt;
    bool hasTwoCarries = (range.high >> digitBits) - (range.low >> digitBits) == 1;
    if (bits == digitBits && hasTwoCarries)
      return divideOnPaddingBit(builder.sum(sum));
    if (shift + bits < width)
      return std::nullopt;
    // The top column's carry is dropped, so it may as well wrap at the digit modulus.
    Division wrapped = divideOnPaddingBit(builder.sum(sum, {0, digitModulus(scheme) - 1}));
    return Division{digitAt(builder, {{wrapped.remainder, 0, digitBits}}, {0, bits}),
                    builder.constant(0)};
  }

  /// A carry of two values is a table that one rotation can apply across the padding bit. The
  /// remainder is not, but it is what is left once the carry is taken away.
  Division divideOnPaddingBit(Value sum) {
    Value carry = builder.applyToSum({{{sum, 1}}}, [&](int64_t x) { return x >> digitBits; });
    LinearForm remainder;
    remainder.append({sum, 1});
    remainder.append({carry, -digitCapacity(scheme)});
    return {builder.sum(remainder, {0, digitCapacity(scheme) - 1}), carry};
  }

  /// Shrinks a column that is too large for one rotation, by reducing its widest terms.
  void compress(unsigned room) {
    LinearForm sum = column(room);
    removeColumn(room);
    bool usesPadding = hasSelections(scheme);
    SmallVector<LinearForm> parts = DigitBuilder::partition(
        sum.terms, (usesPadding ? digitModulus(scheme) : digitCapacity(scheme)) - 1);
    size_t inputsOfOneLookup = usesPadding ? 1 : 2;
    LinearForm chosen;
    for (auto [index, part] : llvm::enumerate(parts)) {
      if (index < inputsOfOneLookup)
        llvm::append_range(chosen.terms, part.terms);
      else
        addToRest(part);
    }
    chosen.constant = -chosen.range().low;
    addToRest({.constant = sum.constant - chosen.constant});

    if (usesPadding && chosen.range().size() <= digitModulus(scheme)) {
      Division division = divideOnPaddingBit(builder.sum(chosen));
      addToRest(division.remainder, 0);
      addToRest(division.quotient, digitBits);
      return;
    }
    for (DigitField part : alignedFields(shift, width, digitBits)) {
      unsigned offset = part.shift - shift;
      addToRest(builder.applyToSum(chosen, [&](int64_t x) { return bitsOf(x, offset, part.bits); }),
                offset);
    }
  }

  DigitBuilder &builder;
  const Scheme &scheme;
  unsigned digitBits;
  /// What is not yet in `fields`: a multiple of 2^shift.
  LinearForm rest;
  unsigned width, shift = 0;
  Fields fields;
};

} // namespace

Fields propagateCarries(DigitBuilder &builder, const LinearForm &sum, unsigned width) {
  return CarryChain(builder, sum, width).run();
}

LinearForm wrapCoefficients(const LinearForm &sum, unsigned width) {
  LinearForm wrapped = {.constant = bitsOf(sum.constant, 0, width)};
  // Negating twice keeps the top bit's weight positive.
  for (Term term : sum.terms)
    wrapped.append({term.digit, -llvm::SignExtend64(-term.coefficient, width)});
  return wrapped;
}

} // namespace luthier
