#include "runtime/bootstrap/circuit/Selectors.h"

#include "runtime/bootstrap/circuit/ProductSeconds.h"

#include <fmt/format.h>

namespace luthier {

std::string SelectorParameters::name() const {
  return fmt::format("g{}x{}-t{}-s{}x{}", gadget.baseBits, gadget.levels, trace.name(),
                     switchGadget.baseBits, switchGadget.levels);
}

TreeNoise SelectorParameters::productNoise(double rotationVariance, double coefficients,
                                           double traceEnergy) const {
  // A row for the mask has the noise of its row for the body, times the secret.
  constexpr double bothRows = 1 + ringWeight;
  const double digit = digitVariance(gadget);
  const double switchEnergy =
      ringShape.degree * schemeSwitchVariance(ringShape, switchGadget, Fft::plain);
  return {.gaussian = gadget.levels * digit * (bothRows * traceEnergy + switchEnergy) +
                      bothRows * roundingVariance(gadget.precision()),
          .products = gadget.levels * coefficients,
          .productVariance = bothRows * digit * rotationVariance};
}

double SelectorParameters::switchSeconds() const {
  return gadget.levels * (gadgetProductSeconds(switchGadget.levels, ringShape.polynomials()) +
                          4 * (transformSeconds + polynomialSeconds));
}

double SelectorParameters::productSeconds() const {
  return gadgetProductSeconds(rows(), ringShape.polynomials());
}

std::vector<KeyRecipe> SelectorKeys::recipes(const SelectorParameters &parameters) {
  std::vector<KeyRecipe> all = PreciseTrace::recipes(parameters.trace);
  all.push_back(SchemeSwitchKey::recipe(ringShape, parameters.switchGadget));
  all.push_back(PackingKey::recipe());
  return all;
}

SelectorKeys::SelectorKeys(const SelectorParameters &parameters, const KeyStore &keys)
    : gadget(parameters.gadget), trace(parameters.trace, keys),
      schemeSwitch(ringShape, parameters.switchGadget, Fft::plain, keys), packing(keys) {}

Selectors::Selectors(const SelectorKeys &keys, std::size_t count)
    : keys(keys), rows(ringShape, height(), count) {}

void Selectors::set(std::size_t selector, unsigned level, const Glwe &weighted) {
  keys.schemeSwitch.setLevel(rows, selector * height(), keys.gadget.levels, level, weighted);
}

GadgetKey Selectors::operator[](std::size_t selector) const {
  return {rows, selector * height(), keys.gadget};
}

} // namespace luthier
