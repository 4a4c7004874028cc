#include "runtime/bootstrap/batched/BatchedRotator.h"

#include "runtime/bootstrap/rotation/Interleaving.h"
#include "runtime/core/Packing.h"
#include "runtime/support/Parallel.h"

#include <algorithm>
#include <cmath>

namespace luthier {
namespace {

/// The masks that a nonzero coefficient may add, as exponents of X.
struct MaskExponents {
  /// For each slot, that of choice 0.
  std::vector<std::uint32_t> first;
  /// For each slot, what each other choice adds to that.
  std::vector<std::uint32_t> others;
};

MaskExponents roundMasks(const Glwe &input, const BatchedParameters &parameters) {
  const std::size_t modulus = 2 * parameters.workingShape().degree;
  const std::size_t values = parameters.secret.values();
  MaskExponents exponents;
  for (std::size_t slot = 0; slot < parameters.slots(); ++slot) {
    // Rounding each multiple by itself keeps the error from growing with the value.
    const auto exponent = [&](std::size_t choice) {
      const auto scale = static_cast<double>(nonzeroValue(choice % values) * std::int64_t(modulus));
      return static_cast<std::size_t>(std::lrint(input.polynomial(choice / values)[slot] * scale));
    };
    exponents.first.push_back(exponent(0) % modulus);
    for (std::size_t choice = 1; choice < parameters.choices(); ++choice)
      exponents.others.push_back((exponent(choice) - exponents.first.back()) % modulus);
  }
  return exponents;
}

/// Repeats each coefficient, so that the finer rotation lands on the same ones.
Glwe refine(Glwe test, GlweShape shape) {
  if (test.shape() == shape)
    return test;
  Glwe refined(shape);
  for (std::size_t offset = 0; offset < shape.degree / test.shape().degree; ++offset)
    interleave(test, offset, refined);
  return refined;
}

} // namespace

BatchedRotator::BatchedRotator(const BatchedParameters &parameters, const KeyStore &keys,
                               const TapRows &tapRows)
    : parameters(parameters), filters(parameters.filters()), keys(parameters, keys, tapRows),
      array(parameters.workingShape(), parameters.gadget, parameters.slots(),
            std::ranges::max(filters, {}, &SlotFilter::overlap).overlap()) {}

void BatchedRotator::rotate(const Glwe &phases, std::size_t count, const TestPolynomials &tests,
                            const Progress &progress) {
  const std::size_t slots = parameters.slots();
  const Glwe input = keys.toSparse.apply(stretch(phases, parameters.secret.degree))
                         .reshape({parameters.components, slots});
  const GlweShape shape = parameters.workingShape();
  const auto degree = static_cast<std::ptrdiff_t>(shape.degree);
  const auto modulus = static_cast<double>(2 * degree);

  parallelFor(slots, [&](std::size_t slot) {
    const std::size_t coefficient = coefficientOfSlot(slot, slots);
    // Once mirrored, this is the unreversed test polynomial times X^-body.
    Glwe start(shape);
    if (slot < count)
      start.add(refine(tests(slot), shape), 1,
                std::lrint(std::floor(input.body()[coefficient] * modulus)) + 1 - degree);
    array.load(coefficient, start);
  });

  const MaskExponents masks = roundMasks(input, parameters);
  const std::vector<std::uint32_t> none(slots);
  for (std::size_t step = 0; step < keys.taps.size(); ++step) {
    if (step > 0)
      array.multiply(step % filters.size() == 0 ? masks.first : none);
    if (const SlotFilter &filter = filters[step % filters.size()]; filter.isSelector())
      array.select(filter, keys.taps[step], masks.others);
    else
      array.shift(filter, keys.taps[step], keys.conjugation);
    progress(share(step + 1, keys.taps.size()));
  }
}

Glwe BatchedRotator::accumulator(std::size_t slot) const {
  Glwe result = array.accumulator(coefficientOfSlot(slot, parameters.slots()));
  if (parameters.refinement > 1)
    result = deinterleave(result, parameters.accumulator.degree);
  return result;
}

} // namespace luthier
