#include "compiler/analysis/LinearForm.h"

using namespace mlir;

namespace luthier {

void LinearForm::append(Term term) {
  auto sum = term.digit.getDefiningOp<lut::SumOp>();
  if (sum && sum.getInputs().empty())
    constant = wrappingSum(constant, wrappingProduct(term.coefficient, sum.getConstant()));
  else if (term.coefficient != 0)
    terms.push_back(term);
}

void LinearForm::add(Term term) {
  auto *same = llvm::find_if(terms, [&](Term other) { return other.digit == term.digit; });
  if (same == terms.end())
    append(term);
  else if ((same->coefficient = wrappingSum(same->coefficient, term.coefficient)) == 0)
    terms.erase(same);
}

void LinearForm::add(const LinearForm &other, int64_t scale) {
  constant = wrappingSum(constant, wrappingProduct(scale, other.constant));
  for (Term term : other.terms)
    add({term.digit, wrappingProduct(scale, term.coefficient)});
}

lut::Range LinearForm::range() const {
  lut::Range total = {constant, constant};
  for (auto [digit, coefficient] : terms) {
    auto [low, high] = lut::rangeOf(digit);
    total.low += std::min(coefficient * low, coefficient * high);
    total.high += std::max(coefficient * low, coefficient * high);
  }
  return total;
}

int64_t LinearForm::evaluate(ArrayRef<int64_t> digits) const {
  int64_t total = constant;
  for (auto [term, value] : llvm::zip_equal(terms, digits))
    total = wrappingSum(total, wrappingProduct(term.coefficient, value));
  return total;
}

SmallVector<Value> LinearForm::digits() const {
  return llvm::map_to_vector(terms, [](Term term) { return term.digit; });
}

Value LinearForm::emit(OpBuilder &builder, Location location, lut::Range range) const {
  auto coefficients = llvm::map_to_vector(terms, [](Term term) { return term.coefficient; });
  return lut::SumOp::create(builder, location, lut::digitType(builder.getContext(), range),
                            digits(), coefficients, constant);
}

LinearForm LinearForm::of(lut::SumOp sum) {
  LinearForm form = {.constant = static_cast<int64_t>(sum.getConstant())};
  for (auto [digit, coefficient] : llvm::zip_equal(sum.getInputs(), sum.getCoefficients()))
    form.add({digit, coefficient});
  return form;
}

std::optional<LinearForm> asQuietSum(ValueRange inputs, ArrayRef<int> table, unsigned digitBits) {
  LinearForm guess = {.constant = table.front()};
  int64_t stride = std::ssize(table), gain = 0;
  for (Value input : inputs) {
    lut::Range range = lut::rangeOf(input);
    stride /= range.size();
    int64_t slope = range.size() == 1 ? 0 : table[stride] - table.front();
    guess.terms.push_back({input, slope});
    guess.constant -= slope * range.low;
    gain += slope * slope;
  }
  if (gain > (int64_t{1} << 2 * digitBits) / 3)
    return std::nullopt;
  bool matches = true;
  const int *entry = table.begin();
  lut::forEachCombination(
      inputs, [&](ArrayRef<int64_t> values) { matches &= guess.evaluate(values) == *entry++; });
  if (!matches)
    return std::nullopt;
  LinearForm sum;
  sum.add(guess);
  return sum;
}

unsigned SumExpander::depthOf(Value digit) {
  auto sum = digit.getDefiningOp<lut::SumOp>();
  if (!sum)
    return 0;
  if (unsigned known = depths.lookup(digit))
    return known;
  unsigned depth = 0;
  for (Value input : sum.getInputs())
    depth = std::max(depth, depthOf(input));
  return depths[digit] = depth + 1;
}

LinearForm SumExpander::expand(Value digit, Substitute substitute) {
  if (!substitute && !digit.getDefiningOp<lut::SumOp>())
    return {{{digit, 1}}};
  LinearForm sums, leaves, atoms;
  auto meet = [&](Term term) {
    (term.digit.getDefiningOp<lut::SumOp>() ? sums : leaves).add(term);
  };
  auto replacement = [&](Term term) { return substitute ? substitute(term) : std::nullopt; };
  meet({digit, 1});
  while (!sums.terms.empty()) {
    // Taking the deepest sum first means that all its uses have been counted.
    auto *deepest = llvm::max_element(
        sums.terms, [&](Term lhs, Term rhs) { return depthOf(lhs.digit) < depthOf(rhs.digit); });
    Term term = *deepest;
    sums.terms.erase(deepest);
    if (std::optional<Term> atom = replacement(term)) {
      atoms.add(*atom);
      continue;
    }
    auto sum = term.digit.getDefiningOp<lut::SumOp>();
    sums.constant += term.coefficient * static_cast<int64_t>(sum.getConstant());
    for (auto [input, coefficient] : llvm::zip_equal(sum.getInputs(), sum.getCoefficients()))
      meet({input, term.coefficient * coefficient});
  }
  for (Term leaf : leaves.terms)
    atoms.add(replacement(leaf).value_or(leaf));
  atoms.constant += sums.constant;
  return atoms;
}

} // namespace luthier
