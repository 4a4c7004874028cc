// A scalar NTRU ciphertext is one torus polynomial c, whose phase is c * f. A vector ciphertext of
// v has a row g / f + weight * v for each gadget level. As `Glwe` and `KeyRows` of rank 0, they
// meet in the ordinary external product, which multiplies c by v.
#pragma once

#include "runtime/bootstrap/ntru/Gaussian.h"
#include "runtime/scheme/Parameters.h"
#include "runtime/scheme/Security.h"

#include <string>
#include <variant>

namespace luthier {

inline constexpr GlweShape ntruShape{0, ringShape.degree};

/// The NTRU secret f, and the vector ciphertexts under it.
struct NtruRingParameters {
  /// Rows are exact modulo 2^modulusBits. They cannot be rounded, since f would multiply the error.
  unsigned modulusBits;
  /// Both f and each g are Gaussian, of deviation 2^deviationBits.
  unsigned deviationBits;
  Gadget gadget;
  /// Of the key switch from f to the ring secret.
  Gadget exitGadget;

  Gaussian distribution() const { return {std::exp2(deviationBits)}; }
  std::string secretName() const;
  std::string name() const;
  Assumption assumption() const;

  /// Of turning a ring ciphertext into a scalar one.
  double entryVariance() const;
  /// Of a product by a monomial, a key switch or an automorphism.
  double stepVariance() const;
  /// Of turning a scalar ciphertext into a ring one.
  double exitVariance() const;
};

/// With this many nonzero coefficients.
struct Ternary {
  std::size_t weight;
};

/// The LWE secret that inputs are switched to: the first coefficients of a polynomial, so that one
/// ring key switch serves every slot.
struct ShortSecretParameters {
  std::size_t dimension;
  std::variant<Ternary, Gaussian> distribution;
  unsigned noiseBits;
  Gadget switchGadget;

  KeyEncryption encryption() const { return {ringShape, noiseBits}; }
  double maxSquaredNorm() const;
  std::string name() const;
  Assumption assumption() const;
};

struct NtruParameters {
  unsigned digitBits;
  ShortSecretParameters secret;
  NtruRingParameters ring;

  /// Spells out everything that the bootstrapping key depends on.
  std::string name() const { return secret.name() + "-" + ring.name(); }
};

} // namespace luthier
