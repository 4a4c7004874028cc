#include "compiler/analysis/ChoiceLimits.h"

#include <random>

using namespace mlir;

namespace luthier {
namespace {

/// The variance of each of `count` tables of a whole digit, when they share a rotation.
std::vector<double> variancesOf(const Scheme &scheme, int count,
                                function_ref<int(int, int)> entryOf) {
  auto size = static_cast<unsigned>(digitCapacity(scheme));
  Tables tables = {{size}, {static_cast<size_t>(count), lut::Table(size)}};
  for (auto [index, table] : llvm::enumerate(tables.outputs))
    for (auto [input, entry] : llvm::enumerate(table))
      entry = entryOf(static_cast<int>(index), static_cast<int>(input));
  std::vector<double> variances;
  for (const std::vector<double> &row : scheme.lookupNoise(tables))
    variances.push_back(varianceOf(row));
  return variances;
}

} // namespace

ChoiceBudget::ChoiceBudget(const Scheme &scheme)
    : capacity(digitCapacity(scheme)),
      // The margin covers the rounding of a variance.
      narrow(hasSelections(scheme)
                 ? (scheme.maxInputVariance() - scheme.selectionVariance()) * (1 - 1e-9)
                 : 0),
      wide(narrow - (maxTermsPerSum + 1) * quietestVariance(scheme)) {}

unsigned ChoiceLimits::bits() {
  if (knownBits)
    return *knownBits;
  double budget = ChoiceBudget(target).forResult({0, 1});
  std::minstd_rand random;
  unsigned bits = target.digitBits();
  auto typicalEntry = [&](int, int) { return static_cast<int>(random() % (1U << bits)); };
  while (bits > 1 &&
         std::ranges::max(variancesOf(target, digitCapacity(target), typicalEntry)) > budget)
    bits = bits % 2 == 0 ? bits / 2 : 1;
  return *(knownBits = bits);
}

bool ChoiceLimits::addsProducts() {
  if (knownToAddProducts)
    return *knownToAddProducts;
  bool fits = hasSelections(target) && bits() == target.digitBits();
  if (fits) {
    auto size = static_cast<int>(digitCapacity(target));
    std::vector<double> variances = variancesOf(target, 2 * size, [&](int table, int input) {
      int product = table / 2 * input;
      return table % 2 == 0 ? product % size : product / size;
    });
    double budget = ChoiceBudget(target).forResult({0, size});
    for (size_t low = 0; low < variances.size(); low += 2)
      fits &= variances[low] + variances[low + 1] <= budget;
  }
  return *(knownToAddProducts = fits);
}

} // namespace luthier
