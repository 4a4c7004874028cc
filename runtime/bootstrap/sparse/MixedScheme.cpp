#include "runtime/bootstrap/sparse/MixedScheme.h"

#include "runtime/support/Error.h"
#include "runtime/support/Parallel.h"

#include <fmt/core.h>

#include <algorithm>

namespace luthier {
namespace {

class MixedRotator final : public Rotator {
public:
  MixedRotator(const BatchedScheme &whole, const BatchedScheme &part, std::size_t mostInParts,
               const KeyStore &keys)
      : partSlots(part.slots()), mostInParts(mostInParts), whole(whole.loadRotator(keys)),
        part(part.loadRotator(keys)) {}

  bool wantsReversedTests() const override { return whole->wantsReversedTests(); }

  void rotate(const Glwe &phases, std::size_t count, const TestPolynomials &tests,
              const Progress &progress) override {
    collected.clear();
    if (count > mostInParts) {
      whole->rotate(phases, count, tests, progress);
      return;
    }
    collected.resize(count);
    for (std::size_t first = 0; first < count; first += partSlots) {
      const std::size_t taken = std::min(partSlots, count - first);
      part->rotate(
          moveSlotToFront(phases, first), taken,
          [&](std::size_t slot) { return tests(first + slot); },
          partOf(progress, share(first, count), share(taken, count)));
      parallelFor(taken,
                  [&](std::size_t slot) { collected[first + slot] = part->accumulator(slot); });
    }
  }

  Glwe accumulator(std::size_t slot) const override {
    return collected.empty() ? whole->accumulator(slot) : collected[slot].clone();
  }

private:
  std::size_t partSlots, mostInParts;
  std::unique_ptr<Rotator> whole, part;
  /// Empty after a full batch.
  std::vector<Glwe> collected;
};

} // namespace

MixedScheme::MixedScheme(BatchedParameters wholeParameters, BatchedParameters partParameters)
    : whole(std::move(wholeParameters)), part(std::move(partParameters)) {
  if (whole.slots() != chunkRows || whole.digitBits() != part.digitBits() ||
      whole.accumulatorShape() != part.accumulatorShape())
    throw Error("'{}' cannot finish the batches of '{}'", part.name(), whole.name());
}

std::string MixedScheme::name() const { return fmt::format("{}+{}", whole.name(), part.name()); }

double MixedScheme::log2FailureProbability(double inputVariance) const {
  return std::max(whole.log2FailureProbability(inputVariance),
                  part.log2FailureProbability(inputVariance));
}

double MixedScheme::rotationVariance() const {
  return std::max(whole.rotationVariance(), part.rotationVariance());
}

double MixedScheme::rotationSeconds(std::size_t count) const {
  const std::size_t parts = (count + part.slots() - 1) / part.slots();
  return count > mostInParts() ? whole.rotationSeconds(count)
                               : static_cast<double>(parts) * part.rotationSeconds(part.slots());
}

std::vector<KeyRecipe> MixedScheme::rotatorKeys() const {
  std::vector<KeyRecipe> recipes = whole.rotatorKeys();
  for (KeyRecipe &recipe : part.rotatorKeys())
    if (std::ranges::count(recipes, recipe.description, &KeyRecipe::description) == 0)
      recipes.push_back(std::move(recipe));
  return recipes;
}

std::vector<Assumption> MixedScheme::rotatorAssumptions() const {
  std::vector<Assumption> all = whole.rotatorAssumptions();
  std::ranges::move(part.rotatorAssumptions(), std::back_inserter(all));
  return all;
}

std::unique_ptr<Rotator> MixedScheme::loadRotator(const KeyStore &keys) const {
  return std::make_unique<MixedRotator>(whole, part, mostInParts(), keys);
}

std::size_t MixedScheme::mostInParts() const {
  return part.slots() * static_cast<std::size_t>(whole.rotationSeconds(whole.slots()) /
                                                 part.rotationSeconds(part.slots()));
}

} // namespace luthier
