#include "runtime/bootstrap/batched/BatchedRotator.h"

#include "runtime/core/Packing.h"
#include "runtime/support/Parallel.h"

#include <algorithm>
#include <cmath>

namespace luthier {

BatchedRotator::BatchedRotator(const BatchedParameters &parameters, const KeyStore &keys,
                               const TapRows &tapRows)
    : shape(parameters.accumulator), filters(parameters.filters()), keys(parameters, keys, tapRows),
      array(shape, parameters.gadget, chunkRows,
            std::ranges::max(filters, {}, &SlotFilter::overlap).overlap()) {}

void BatchedRotator::rotate(const Glwe &phases, std::size_t count, const TestPolynomials &tests,
                            const Progress &progress) {
  const Glwe switched = keys.toSparse.apply(phases);
  const auto degree = static_cast<std::ptrdiff_t>(shape.degree);
  const auto modulus = static_cast<double>(2 * degree);

  parallelFor(chunkRows, [&](std::size_t slot) {
    const std::size_t coefficient = coefficientOfSlot(slot);
    // Once mirrored, this is the unreversed test polynomial times X^-body.
    Glwe start(shape);
    if (slot < count)
      start.add(tests(slot), 1,
                std::lrint(std::floor(switched.body()[coefficient] * modulus)) + 1 - degree);
    array.load(coefficient, start);
  });

  std::vector<std::uint32_t> mask(chunkRows);
  const std::vector<std::uint32_t> none(chunkRows);
  std::ranges::transform(switched.polynomial(0), mask.begin(), [=](double coefficient) {
    return static_cast<std::uint32_t>(std::lrint(coefficient * modulus) & (2 * degree - 1));
  });
  for (std::size_t step = 0; step < keys.taps.size(); ++step) {
    if (step > 0)
      array.multiply(step % filters.size() == 0 ? mask : none);
    array.shift(filters[step % filters.size()], keys.taps[step], keys.conjugation);
    progress(share(step + 1, keys.taps.size()));
  }
}

Glwe BatchedRotator::accumulator(std::size_t slot) const {
  return array.accumulator(coefficientOfSlot(slot));
}

} // namespace luthier
