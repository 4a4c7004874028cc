#include "runtime/bootstrap/circuit/LookupTree.h"

#include "runtime/core/Packing.h"

#include <cmath>

namespace luthier {

Glwe DigitRotation::digit(double offset) const {
  Glwe moved = moveSlotToFront(*input.digits, row);
  moved.addToAll((offset - input.lowest) * digitWeight);
  return moved;
}

Glwe SpacedValues::front(std::size_t index) const {
  return moveSlotToFront(ciphertexts[index * spacing / chunkRows], index * spacing % chunkRows);
}

double centredEntry(int entry) { return std::remainder(entry, 1 / digitWeight); }

std::vector<std::size_t>
entryPositions(const std::vector<unsigned> &inputSizes,
               const std::function<std::size_t(std::size_t, unsigned)> &offset) {
  std::vector<std::size_t> positions{0};
  for (std::size_t input = 0; input < inputSizes.size(); ++input) {
    const unsigned size = inputSizes[input];
    std::vector<std::size_t> longer(positions.size() * size);
    for (unsigned value = 0; value < size; ++value)
      for (std::size_t i = 0, added = offset(input, value); i < positions.size(); ++i)
        longer[i * size + value] = positions[i] + added;
    positions = std::move(longer);
  }
  return positions;
}

} // namespace luthier
