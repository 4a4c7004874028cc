#include "runtime/bootstrap/circuit/BitExtraction.h"

#include "runtime/support/Parallel.h"

#include <algorithm>

namespace luthier {
namespace {

/// What moves each pair to the top of the torus. The lower one pushes all above it out.
constexpr double lowerScale = 1 / (4 * digitWeight), upperScale = lowerScale / 4;

/// Rotations by multiples of this leave each level of the gadget in coefficients of its own.
std::size_t rotationUnit(Gadget selectorGadget) { return std::bit_ceil(selectorGadget.levels); }

/// The factor that turns the first level's weight into two digits.
double correctionScale(Gadget selectorGadget) { return 2 * digitWeight * selectorGadget.base(); }

unsigned bitsOfPair(const RotationStep &step) { return std::min(2U, step.bits - 2 * step.part); }

} // namespace

std::vector<RotationStep> BitExtraction::steps(const std::vector<unsigned> &sizes) {
  std::vector<RotationStep> all;
  for (std::size_t input = 0; input < sizes.size(); ++input)
    for (unsigned pair = 0; 2 * pair < bitsOfSize(sizes[input]); ++pair)
      all.push_back({input, bitsOfSize(sizes[input]), pair});
  return all;
}

double BitExtraction::log2Failure(const BlindRotationParameters &parameters, Gadget selectorGadget,
                                  double inputVariance) {
  const auto bound = [&](double margin, double variance) {
    return log2TailBound(margin, variance + parameters.dense.switchVariance(),
                         static_cast<double>(parameters.dense.dimension),
                         share(rotationUnit(selectorGadget), 4 * ringShape.degree));
  };
  const double correction = std::pow(correctionScale(selectorGadget), 2) * parameters.variance();
  // The digit's lowest bit stays, and puts the upper pair half a digit off centre.
  return std::max(bound(1.0 / 8, std::pow(lowerScale, 2) * inputVariance),
                  bound(1.0 / 8 - upperScale * digitWeight / 2,
                        std::pow(upperScale, 2) * (inputVariance + correction)));
}

Selectors BitExtraction::convert(const SelectorKeys &keys, std::span<const RotationStep> steps,
                                 std::span<const Glwe> accumulators) {
  std::vector<std::size_t> firstBit{0};
  for (const RotationStep &step : steps)
    firstBit.push_back(firstBit.back() + bitsOfPair(step));
  Selectors selectors(keys, firstBit.back());
  parallelFor(steps.size(), [&](std::size_t pair) {
    for (unsigned level = 0; level < keys.gadget.levels; ++level) {
      // A quarter turn puts the code's lower bit in slot 0, and its upper bit, negated, in slot 1.
      Glwe signs = moveCoefficientToFront(accumulators[pair], coefficientOfSlot(1) + level);
      std::vector<Glwe> bits = keys.trace.unpack(std::move(signs), 1, bitsOfPair(steps[pair]));
      for (std::size_t bit = 0; bit < bits.size(); ++bit) {
        bits[bit].body()[0] += (bit == 0 ? 0.5 : -0.5) * keys.gadget.weight(level);
        bits[bit].scale(bit == 0 ? 1 : -1);
        selectors.set(firstBit[pair] + bit, level, bits[bit]);
      }
    }
  });
  return selectors;
}

BitExtraction::BitExtraction(const BlindRotationParameters &parameters, Gadget selectorGadget,
                             const KeyStore &keys)
    : selectorGadget(selectorGadget), toDense(parameters.dense, keys),
      rotation(parameters, BlindRotation::storedRows(parameters, keys)) {
  // Coefficient `level` ends up as its weight times (the pair's upper bit - 1/2).
  for (std::size_t first = 0; first < ringShape.degree; first += rotationUnit(selectorGadget))
    for (unsigned level = 0; level < selectorGadget.levels; ++level)
      test.body()[first + level] = -selectorGadget.weight(level) / 2;
}

void BitExtraction::rotate(std::span<const DigitRotation> rotations, std::span<Glwe> accumulators,
                           std::size_t first, const Progress &progress) {
  std::size_t done = 0;
  for (const unsigned pair : {0, 1}) {
    std::vector<std::size_t> indices;
    for (std::size_t index = first; index < rotations.size(); ++index)
      if (rotations[index].step.part == pair)
        indices.push_back(index);
    if (indices.empty())
      continue;
    std::vector<Glwe> round(indices.size());
    std::vector<Exponents> exponents(indices.size());
    parallelFor(indices.size(), [&](std::size_t i) {
      round[i] = test.clone();
      exponents[i] = exponentsOf(isolatePair(rotations, accumulators, indices[i]));
    });
    rotation.rotate(round, exponents);
    for (std::size_t i = 0; i < indices.size(); ++i)
      accumulators[indices[i]] = std::move(round[i]);
    progress(share(done += indices.size(), rotations.size() - first));
  }
}

Glwe BitExtraction::isolatePair(std::span<const DigitRotation> rotations,
                                std::span<const Glwe> accumulators, std::size_t index) const {
  Glwe pair = rotations[index].digit(0.5);
  const bool isLower = rotations[index].step.part == 0;
  // Less twice (bit 1 - 1/2), the lower pair is 1 or 2: the middle of the upper pair's four values.
  if (!isLower)
    pair.add(accumulators[index - 1], -correctionScale(selectorGadget));
  pair.scale(isLower ? lowerScale : upperScale);
  return pair;
}

Exponents BitExtraction::exponentsOf(const Glwe &pair) const {
  const auto unit = static_cast<std::uint32_t>(rotationUnit(selectorGadget));
  Exponents exponents = toDense.switchModulus(toDense.apply(pair), 0, ringShape.degree / unit);
  for (std::uint32_t &exponent : exponents.mask)
    exponent *= unit;
  exponents.body *= unit;
  return exponents;
}

} // namespace luthier
