// A selector is an RGSW ciphertext that the server has computed: a trace makes the rows for the
// body from a blind rotation's accumulator, and scheme switching makes those for the mask.
#pragma once

#include "runtime/bootstrap/circuit/PreciseTrace.h"
#include "runtime/bootstrap/circuit/TreeNoise.h"
#include "runtime/core/SchemeSwitch.h"

namespace luthier {

struct SelectorParameters {
  /// Of the selectors themselves.
  Gadget gadget;
  TraceParameters trace = {{10, 4}};
  Gadget switchGadget = {13, 3};

  std::size_t rows() const { return ringShape.polynomials() * gadget.levels; }
  std::string name() const;

  /// Of an external product by a selector of a set bit or a monomial. Each row holds a rotation's
  /// noise in this many coefficients, and the trace's, which sums to `traceEnergy`.
  TreeNoise productNoise(double rotationVariance, double coefficients, double traceEnergy) const;
  /// Of completing a selector after its traces, and of using it once.
  double switchSeconds() const;
  double productSeconds() const;
};

/// What turns accumulators into selectors, and values into packed ciphertexts.
struct SelectorKeys {
  static std::vector<KeyRecipe> recipes(const SelectorParameters &parameters);
  SelectorKeys(const SelectorParameters &parameters, const KeyStore &keys);

  Gadget gadget;
  PreciseTrace trace;
  SchemeSwitchKey schemeSwitch;
  PackingKey packing;
};

/// Some selectors, side by side.
class Selectors {
public:
  Selectors(const SelectorKeys &keys, std::size_t count);

  /// `weighted` encrypts that selector's message times the weight of that level. Different levels
  /// and selectors may be set from different threads.
  void set(std::size_t selector, unsigned level, const Glwe &weighted);
  GadgetKey operator[](std::size_t selector) const;

private:
  std::size_t height() const { return ringShape.polynomials() * keys.gadget.levels; }

  const SelectorKeys &keys;
  KeyRows rows;
};

} // namespace luthier
