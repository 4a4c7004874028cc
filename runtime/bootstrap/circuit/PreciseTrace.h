// LWE to GLWE conversion: clears all but a few coefficients of a ring ciphertext, with so little
// noise that what is left can serve as a row of an RGSW ciphertext.
#pragma once

#include "runtime/core/Packing.h"

#include <optional>

namespace luthier {

/// A secret of twice the ring secret's dimension, whose keys can therefore have less noise.
struct WideSecretParameters {
  /// It is ternary, with this many nonzero coefficients.
  std::size_t weight;
  unsigned noiseBits;
  /// Of the switches from the ring secret and back to it.
  Gadget up, down;

  KeyEncryption encryption() const { return {{2, ringShape.degree}, noiseBits}; }
  std::string name() const;
};

struct TraceParameters {
  Gadget gadget;
  /// If set, the trace runs under this secret, between two dimension switches.
  std::optional<WideSecretParameters> wide = {};

  std::string name() const;
  std::vector<Assumption> assumptions() const;
  /// What each of `PreciseTrace`'s methods adds to a result, summed over its coefficients.
  double keepEnergy(unsigned level) const;
  double gatherEnergy(unsigned level) const;
  double unpackEnergy(unsigned levels) const;
  /// Of one automorphism, on the reference machine.
  double levelSeconds() const;
};

/// Takes and gives ciphertexts under the ring secret. All its products use the split transform.
class PreciseTrace {
public:
  static std::vector<KeyRecipe> recipes(const TraceParameters &parameters);
  PreciseTrace(const TraceParameters &parameters, const KeyStore &keys);

  /// Keeps the first 2^level slots and clears the rest.
  Glwe keep(Glwe ciphertext, unsigned level) const;

  /// Puts coefficient `coefficientOf(slot)` into each of the first 2^level slots, and leaves the
  /// rest meaningless.
  Glwe gather(Glwe ciphertext, unsigned level,
              const std::function<std::size_t(std::size_t slot)> &coefficientOf) const;

  /// As `PackingKey::unpack`.
  std::vector<Glwe> unpack(Glwe ciphertext, unsigned levels, std::size_t count) const;

private:
  struct Switch {
    Gadget gadget;
    KeyRows rows;
  };
  static Glwe apply(const std::optional<Switch> &key, Glwe ciphertext);

  PackingKey automorphisms;
  std::optional<Switch> up, down;
};

} // namespace luthier
