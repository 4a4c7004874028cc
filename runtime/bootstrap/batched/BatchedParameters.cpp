#include "runtime/bootstrap/batched/BatchedParameters.h"

#include <fmt/format.h>

#include <algorithm>

namespace luthier {

std::string SparseSecretParameters::name() const {
  return fmt::format("h{}g{}e{}", weight, gapBound, noiseBits);
}

std::vector<SlotFilter> BatchedParameters::filters() const {
  std::vector<SlotFilter> result;
  std::size_t stride = 1;
  for (const unsigned bits : shiftPlan) {
    const std::size_t taps = std::min(std::size_t{1} << bits, (secret.gapBound - 1) / stride + 1);
    result.push_back({chunkRows, taps, stride, rgswRows(), accumulator.polynomials()});
    stride <<= bits;
  }
  return result;
}

std::string BatchedParameters::name() const {
  return fmt::format("{}-k{}b{}x{}-p{}", secret.name(), accumulator.rank, gadget.baseBits,
                     gadget.levels, fmt::join(shiftPlan, ""));
}

} // namespace luthier
