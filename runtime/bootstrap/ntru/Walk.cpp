#include "runtime/bootstrap/ntru/Walk.h"

#include <algorithm>

namespace luthier {
namespace {

constexpr std::size_t generator = 5;
/// Modulo 2^64, and so modulo twice any degree.
constexpr std::size_t generatorInverse = 0xcccccccccccccccd;
static_assert(generator * generatorInverse == 1);

/// The secret coefficients to multiply by at each residue.
class Stops {
public:
  explicit Stops(std::size_t modulus) : last(modulus) {}

  void add(std::size_t residue, std::uint32_t coefficient) {
    if (!has(residue))
      residues.push_back(residue);
    entries.push_back({coefficient, last[residue]});
    last[residue] = static_cast<std::uint32_t>(entries.size() - 1);
  }

  /// Adds a coefficient at two residues with this sum, and makes a new stop only if it must.
  void addPair(std::size_t sum, std::uint32_t coefficient) {
    const auto rest = [&](std::size_t residue) { return (sum - residue) & (last.size() - 1); };
    const auto found =
        std::ranges::find_if(residues, [&](std::size_t residue) { return has(rest(residue)); });
    const std::size_t first = found == residues.end() ? 1 : *found;
    add(first, coefficient);
    add(rest(first), coefficient);
  }

  bool has(std::size_t residue) const { return last[residue] != 0; }

  void appendProducts(std::size_t residue, std::vector<WalkStep> &steps) const {
    for (std::uint32_t entry = last[residue]; entry != 0; entry = entries[entry].previous)
      steps.push_back({false, entries[entry].coefficient});
  }

private:
  struct Entry {
    std::uint32_t coefficient, previous;
  };
  /// A list for each residue, which ends at entry 0.
  std::vector<Entry> entries{1};
  std::vector<std::uint32_t> last;
  std::vector<std::size_t> residues;
};

} // namespace

std::size_t automorphismPower(std::size_t index, std::size_t degree) {
  if (index == maxStride)
    return 2 * degree - 1;
  std::size_t power = generator;
  while (index-- > 0)
    power *= generator;
  return power % (2 * degree);
}

std::vector<WalkStep> planWalk(std::span<const std::uint32_t> mask, std::size_t degree) {
  const std::size_t modulus = 2 * degree;
  Stops stops(modulus);
  for (std::uint32_t i = 0; i < mask.size(); ++i)
    if (mask[i] % 2 == 1)
      stops.add(mask[i], i);
  for (std::uint32_t i = 0; i < mask.size(); ++i)
    if (mask[i] % 2 == 0 && mask[i] != 0)
      stops.addPair(mask[i], i);

  std::vector<WalkStep> steps;
  std::size_t behind = 0;
  const auto catchUp = [&] {
    for (; behind > 0; behind -= std::min(behind, maxStride))
      steps.push_back({true, static_cast<std::uint32_t>(std::min(behind, maxStride) - 1)});
  };
  // Each lap ends where it began, and X -> 1/X leads to the start of the other.
  for (std::size_t residue : {std::size_t{1}, modulus - 1}) {
    for (std::size_t position = 0; position < degree / 2; ++position, ++behind) {
      if (stops.has(residue)) {
        catchUp();
        stops.appendProducts(residue, steps);
      }
      residue = residue * generatorInverse & (modulus - 1);
    }
    catchUp();
    steps.push_back({true, maxStride});
  }
  return steps;
}

} // namespace luthier
