// From a digit to a selector for each of its bits, with one blind rotation for two bits.
//
// Scaled so that two bits fill the torus, the upper bit is a sign, and so is the sum of both after
// a quarter turn. One accumulator therefore holds the pair's Gray code, half the degree apart, and
// beside each bit the same bit at every other weight of the selectors' gadget.
#pragma once

#include "runtime/bootstrap/circuit/LookupTree.h"
#include "runtime/bootstrap/circuit/Selectors.h"
#include "runtime/bootstrap/classic/BlindRotation.h"

namespace luthier {

/// What the selectors of an input of this value encrypt, the lowest bit first.
constexpr unsigned pairwiseGrayCode(unsigned value) { return value ^ (value >> 1 & 0b0101); }

class BitExtraction final : public DigitRotator {
public:
  /// Each input's lower pair of bits, then its upper pair.
  static std::vector<RotationStep> steps(const std::vector<unsigned> &sizes);
  /// The chance that either rotation misreads a digit.
  static double log2Failure(const BlindRotationParameters &parameters, Gadget selectorGadget,
                            double inputVariance);

  /// The selectors of all inputs, in the order of their steps.
  static Selectors convert(const SelectorKeys &keys, std::span<const RotationStep> steps,
                           std::span<const Glwe> accumulators);

  /// The accumulators must have the ring's shape, and the selectors' base at least four bits.
  BitExtraction(const BlindRotationParameters &parameters, Gadget selectorGadget,
                const KeyStore &keys);

  void rotate(std::span<const DigitRotation> rotations, std::span<Glwe> accumulators,
              std::size_t first, const Progress &progress) override;

private:
  /// A constant coefficient that lies in the quarter of the torus that the pair numbers.
  Glwe isolatePair(std::span<const DigitRotation> rotations, std::span<const Glwe> accumulators,
                   std::size_t index) const;
  Exponents exponentsOf(const Glwe &pair) const;

  Gadget selectorGadget;
  DenseSwitch toDense;
  BlindRotation rotation;
  Glwe test{ringShape};
};

} // namespace luthier
