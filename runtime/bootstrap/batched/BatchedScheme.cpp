#include "runtime/bootstrap/batched/BatchedScheme.h"

#include "runtime/bootstrap/batched/BatchedRotator.h"
#include "runtime/scheme/Noise.h"

#include <fmt/format.h>

#include <bit>

namespace luthier {
namespace {

/// On the reference machine, for each coefficient: one level of a polynomial transform, one level
/// of a transform along the slots, and one product with an entry of a tap.
constexpr double polynomialLevelSeconds = 3e-11, slotLevelSeconds = 4e-11, productSeconds = 5e-11;

unsigned slotLevels(const SlotFilter &filter) {
  return filter.isDirect() ? 0 : std::countr_zero(filter.blockLength());
}

} // namespace

std::string BatchedScheme::name() const {
  return fmt::format("batched{}-{}", digitBits(), parameters.name());
}

double BatchedScheme::log2FailureProbability(double inputVariance) const {
  const SparseSecretParameters &secret = parameters.secret;
  return log2RotationFailure(inputVariance,
                             tableKeySwitchVariance(secret.switchGadget, secret.encryption()),
                             static_cast<double>(secret.weight));
}

double BatchedScheme::rotationVariance() const {
  return rotationVariance(keyVariance(parameters.encryption()));
}

double BatchedScheme::rotationVariance(double tapVariance) const {
  const double rounding = (1 + ringWeight) * roundingVariance(parameters.gadget.precision());
  double gap = 0;
  for (const SlotFilter &filter : parameters.filters()) {
    // An implied tap has the noise and the magnitude of all the others together.
    const std::size_t taps = filter.isDirect() ? 2 * storedTaps(filter) : filter.taps;
    const GadgetProduct product{.gadget = parameters.gadget,
                                .polynomials = static_cast<double>(taps * filter.outputs),
                                .key = parameters.encryption(),
                                .extraLevels = slotLevels(filter)};
    gap += rounding + floatingPointVariance(product) +
           keyNoiseVariance(product) * tapVariance / keyVariance(product.key);
  }
  return static_cast<double>(parameters.secret.gaps()) * gap +
         externalProductVariance(parameters.gadget, parameters.encryption());
}

double BatchedScheme::rotationSeconds(std::size_t) const {
  const std::size_t degree = parameters.accumulator.degree;
  double gap = 0;
  for (const SlotFilter &filter : parameters.filters()) {
    const auto transforms = static_cast<double>(filter.inputs + filter.outputs);
    const auto entries = static_cast<double>(filter.inputs * filter.outputs);
    const auto slots = static_cast<double>(filter.slots + filter.halo());
    gap += slots * transforms * std::countr_zero(degree) * polynomialLevelSeconds;
    gap +=
        filter.isDirect()
            ? slots * entries * static_cast<double>(filter.taps) * productSeconds
            : slots / (1 - share(filter.halo(), filter.blockLength())) *
                  (transforms * slotLevels(filter) * slotLevelSeconds + entries * productSeconds);
  }
  return static_cast<double>(parameters.secret.gaps() * degree) * gap;
}

std::vector<KeyRecipe> BatchedScheme::rotatorKeys() const {
  return BatchedKeys::recipes(parameters);
}

std::vector<Assumption> BatchedScheme::rotatorAssumptions() const {
  const SparseSecretParameters &secret = parameters.secret;
  return {{"sparse-binary", ringShape.degree, secret.weight, static_cast<double>(secret.noiseBits),
           gapBoundLeak(ringShape.degree, secret.weight, secret.gapBound)}};
}

std::unique_ptr<Rotator> BatchedScheme::loadRotator(const KeyStore &keys) const {
  return std::make_unique<BatchedRotator>(parameters, keys);
}

Family batchedFamily() {
  constexpr SparseSecretParameters secret{
      .weight = 51, .gapBound = 128, .noiseBits = 18, .switchGadget = {6, 3}};
  // Two masks of half the degree are a quarter less to transform than one of the whole.
  constexpr GlweShape accumulator{2, 1024};
  Family family;
  const auto add = [&](Gadget gadget, std::vector<unsigned> shiftPlan) {
    family.push_back(std::make_unique<BatchedScheme>(
        BatchedParameters{4, secret, accumulator, gadget, std::move(shiftPlan)}));
  };
  add({21.5, 1}, {7});
  add({22.5, 1}, {4, 3});
  add({23, 1}, {2, 2, 2, 1});
  add({23, 1}, {1, 1, 1, 1, 1, 1, 1});
  return family;
}

} // namespace luthier
