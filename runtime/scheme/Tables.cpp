#include "runtime/scheme/Tables.h"

namespace luthier {

bool fitsOneRotation(const std::vector<int> &table, unsigned digitBits) {
  const std::size_t half = std::size_t{1} << digitBits;
  if (table.size() > 2 * half)
    return false;
  for (std::size_t i = half; i < table.size(); ++i)
    if ((table[i - half] + table[i] - table[0] - table[half]) % (2 << digitBits) != 0)
      return false;
  return true;
}

} // namespace luthier
