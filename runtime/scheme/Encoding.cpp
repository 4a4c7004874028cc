#include "runtime/scheme/Encoding.h"

#include "runtime/scheme/Noise.h"

#include <algorithm>

namespace luthier {

std::vector<DigitField> uniformFields(unsigned width, unsigned bits) {
  std::vector<DigitField> fields;
  for (unsigned shift = 0; shift < width; shift += bits)
    fields.push_back({shift, std::min(bits, width - shift)});
  return fields;
}

double freshVariance() { return keyVariance(ringEncryption) + roundingVariance(freshBodyBits); }

double storageVariance() {
  return ringWeight * roundingVariance(resultMaskBits) + roundingVariance(resultBodyBits);
}

} // namespace luthier
