#include "runtime/bootstrap/circuit/CircuitScheme.h"

#include "runtime/bootstrap/circuit/BitExtraction.h"
#include "runtime/bootstrap/circuit/VerticalPacking.h"

#include <fmt/core.h>

namespace luthier {
namespace {

/// Of one pair's key switches, on the reference machine.
constexpr double switchSeconds = 1e-4;

} // namespace

std::string CircuitScheme::name() const {
  return fmt::format("circuit{}-{}-{}", digitBits(), rotation.name(), selectors.name());
}

std::vector<RotationStep> CircuitScheme::rotationSteps(const std::vector<unsigned> &sizes) const {
  return BitExtraction::steps(sizes);
}

std::unique_ptr<DigitRotator> CircuitScheme::loadRotator(const KeyStore &keys) const {
  return std::make_unique<BitExtraction>(rotation, selectors.gadget, keys);
}

std::unique_ptr<LookupTree> CircuitScheme::prepare(const Tables &tables,
                                                   const SelectorKeys &keys) const {
  return std::make_unique<VerticalPacking>(tables, keys);
}

double CircuitScheme::log2RotationFailure(double inputVariance) const {
  return BitExtraction::log2Failure(rotation, selectors.gadget, inputVariance);
}

TreeNoise CircuitScheme::treeNoise(const Tables &tables) const {
  return VerticalPacking::noise(tables, selectors, rotation.variance());
}

double CircuitScheme::rotationSeconds(std::size_t count) const {
  // The lower and the upper pairs each pass over the key.
  return static_cast<double>(count) * switchSeconds + rotation.seconds(count / 2) +
         rotation.seconds(count - count / 2);
}

double CircuitScheme::treeSeconds(const Tables &tables) const {
  return VerticalPacking::seconds(tables, selectors);
}

std::vector<KeyRecipe> CircuitScheme::rotatorKeys() const {
  std::vector<KeyRecipe> recipes = DenseSwitch::recipes(rotation.dense);
  recipes.insert(recipes.begin(), BlindRotation::recipe(rotation));
  return recipes;
}

std::vector<Assumption> CircuitScheme::rotatorAssumptions() const {
  return rotation.dense.assumptions();
}

namespace {

Family circuitWith(const SelectorParameters &selectors) {
  // Two bits have far wider margins than a digit, so a short and noisy secret will do.
  DenseParameters dense = standardDense;
  dense.dimension = 612;
  dense.noiseBits = 13;
  dense.gadget = {6, 2};
  Family family;
  family.push_back(std::make_unique<CircuitScheme>(
      BlindRotationParameters{dense, ringShape, {12, 3}}, selectors));
  return family;
}

} // namespace

Family circuitFamily() { return circuitWith({{5, 4}}); }

Family wideTraceCircuitFamily() {
  constexpr WideSecretParameters wide{
      .weight = 128, .noiseBits = 55, .up = {15, 3}, .down = {6, 8}};
  return circuitWith({{5, 4}, {{8, 5}, wide}});
}

} // namespace luthier
