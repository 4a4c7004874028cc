#include "runtime/bootstrap/batched-circuit/BatchedCircuitScheme.h"

#include "runtime/bootstrap/batched-circuit/OneHotRotator.h"
#include "runtime/bootstrap/batched-circuit/ProductTree.h"
#include "runtime/bootstrap/batched/BatchedScheme.h"
#include "runtime/bootstrap/circuit/ProductSeconds.h"
#include "runtime/support/Error.h"

#include <fmt/core.h>

namespace luthier {

BatchedCircuitScheme::BatchedCircuitScheme(std::unique_ptr<const RotationScheme> scheme,
                                           const SelectorParameters &selectors, double slowdown)
    : TreeScheme(selectors), rotation(std::move(scheme)), slowdown(slowdown) {
  if (rotation->digitBits() != treeDigitBits || rotation->slots() > chunkRows)
    throw Error("circuit bootstrapping needs {}-bit digits in at most {} slots, unlike those of {}",
                treeDigitBits, chunkRows, rotation->name());
}

std::string BatchedCircuitScheme::name() const {
  return fmt::format("circuit-{}-{}", rotation->name(), selectors.name());
}

std::vector<RotationStep>
BatchedCircuitScheme::rotationSteps(const std::vector<unsigned> &sizes) const {
  return ProductTree::steps(sizes, selectors.gadget);
}

std::unique_ptr<DigitRotator> BatchedCircuitScheme::loadRotator(const KeyStore &keys) const {
  return std::make_unique<OneHotRotator>(*rotation, selectors.gadget, keys);
}

std::unique_ptr<LookupTree> BatchedCircuitScheme::prepare(const Tables &tables,
                                                          const SelectorKeys &keys) const {
  return std::make_unique<ProductTree>(tables, keys);
}

double BatchedCircuitScheme::log2RotationFailure(double inputVariance) const {
  return rotation->log2FailureProbability(inputVariance);
}

TreeNoise BatchedCircuitScheme::treeNoise(const Tables &tables) const {
  return ProductTree::noise(tables, selectors, rotation->rotationVariance());
}

double BatchedCircuitScheme::rotationSeconds(std::size_t count) const {
  return slowdown * rotation->rotationSeconds(count) +
         static_cast<double>(count) * 2 * packedSlotSeconds;
}

double BatchedCircuitScheme::treeSeconds(const Tables &tables) const {
  return ProductTree::seconds(tables, selectors);
}

Family batchedCircuitFamily() {
  Family family;
  const auto add = [&](std::vector<unsigned> shiftPlan, Gadget selectorGadget, double slowdown) {
    family.push_back(std::make_unique<BatchedCircuitScheme>(
        std::make_unique<BatchedScheme>(BatchedParameters{
            treeDigitBits, standardSparse, standardAccumulator, {11, 3}, std::move(shiftPlan)}),
        SelectorParameters{selectorGadget}, slowdown));
  };
  // One long filter is the noisiest, and makes up for it with a fourth level.
  add({7}, {5, 4}, 1.05);
  add({4, 3}, {6, 3}, 1.15);
  add({2, 2, 2, 1}, {6, 3}, 1.55);
  add({1, 1, 1, 1, 1, 1, 1}, {6, 3}, 2.05);
  return family;
}

} // namespace luthier
