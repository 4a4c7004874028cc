// Turns encryptions of a message times each gadget weight into its RGSW ciphertext.
//
// The missing rows hold the message times -s[i], which is -s[i] * body plus the sum over j of
// mask[j] * s[i] * s[j]. The first term is a noiseless ciphertext with the body as its mask i; the
// others are a key switch whose key holds the products of the secret's polynomials.
#pragma once

#include "runtime/core/GadgetKey.h"

namespace luthier {

class SchemeSwitchKey {
public:
  /// For the ring secret in this shape.
  static KeyRecipe recipe(GlweShape shape, Gadget gadget);
  SchemeSwitchKey(GlweShape shape, Gadget gadget, Fft fft, const KeyStore &keys);

  /// `input` times minus that polynomial of the secret, with `schemeSwitchVariance`.
  Glwe timesSecret(const Glwe &input, std::size_t mask) const;

  /// Sets one level of the RGSW ciphertext of `levels` levels that starts at row `first`, given an
  /// encryption of its message times that level's weight.
  void setLevel(KeyRows &rgsw, std::size_t first, unsigned levels, unsigned level,
                const Glwe &weighted) const;

private:
  Gadget gadget;
  KeyRows rows;
};

} // namespace luthier
