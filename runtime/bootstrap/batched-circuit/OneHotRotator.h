// The rotations of a batched circuit bootstrap: from a digit to its one-hot encoding.
//
// A test polynomial that is a weight on one box and zero elsewhere leaves that weight at the start
// of one box only, however the digit's noise fell. A trace to the starts of the boxes then gives an
// exact monomial, with the rotation's noise in no more coefficients than the input has values. An
// input that needs only some of the boxes gets several weights from one rotation, a window each.
#pragma once

#include "runtime/bootstrap/circuit/LookupTree.h"
#include "runtime/bootstrap/circuit/PreciseTrace.h"
#include "runtime/bootstrap/rotation/RotationScheme.h"

namespace luthier {

class OneHotRotator final : public DigitRotator {
public:
  /// The step whose only weight is that of a digit. Parts from 1 on hold the gadget's weights.
  static constexpr unsigned digitPart = 0;
  static unsigned windowsPerRotation(unsigned bits) { return 1U << (treeDigitBits - bits); }

  /// The first 2^bits slots hold a monomial in their subring's generator Y: the window's weight
  /// times Y^(2^bits - 1 - digit). The others are meaningless.
  static Glwe window(const PreciseTrace &trace, const Glwe &accumulator, unsigned bits,
                     unsigned index);

  OneHotRotator(const RotationScheme &scheme, Gadget selectorGadget, const KeyStore &keys);

  void rotate(std::span<const DigitRotation> rotations, std::span<Glwe> accumulators,
              std::size_t first, const Progress &progress) override;

private:
  Glwe test(const RotationStep &step) const;

  const RotationScheme &scheme;
  Gadget selectorGadget;
  PackingKey packingKey;
  std::unique_ptr<Rotator> rotator;
};

} // namespace luthier
