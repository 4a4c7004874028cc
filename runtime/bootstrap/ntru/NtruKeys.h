#pragma once

#include "runtime/bootstrap/ntru/NtruParameters.h"
#include "runtime/core/TableKeySwitch.h"

namespace luthier {

/// The keys of an NTRU rotation, transformed. Below, z is the ring secret and s the short one.
struct NtruKeys {
  static std::vector<KeyRecipe> recipes(const NtruParameters &parameters);
  NtruKeys(const NtruParameters &parameters, const KeyStore &keys);

  /// From z to s.
  TableKeySwitch toShort;
  /// Vector ciphertexts of -z / f and 1 / f, whose product with a ring ciphertext is a scalar
  /// ciphertext of the same phase.
  KeyRows entry;
  /// Of X^s[i], for each i.
  KeyRows monomials;
  /// Of f(X^power) / f, which switches from the secret f(X^power) to f, for each automorphism.
  KeyRows automorphisms;
  /// Ring ciphertexts of f, whose product with a scalar ciphertext is a ring ciphertext.
  KeyRows exit;
};

} // namespace luthier
