// From the ring secret to the short binary secret whose bits drive a blind rotation.
//
// That secret needs wide noise, so its key is the large and noisy one. A first, cheap switch to
// half the dimension halves both ("smooth converting"). The short secret is the first coefficients
// of a polynomial, so that one ring key switch serves every slot.
#pragma once

#include "runtime/core/TableKeySwitch.h"

#include <vector>

namespace luthier {

struct DenseParameters {
  /// The binary secret on the way.
  KeyEncryption middle;
  Gadget middleGadget;
  std::size_t dimension;
  unsigned noiseBits;
  Gadget gadget;

  KeyEncryption encryption() const { return {middle.shape, noiseBits}; }
  std::string name() const;
  /// Of both switches.
  double switchVariance() const;
  std::vector<Assumption> assumptions() const;
};

inline constexpr DenseParameters standardDense{.middle = {{1, 1024}, 23},
                                               .middleGadget = {3, 6},
                                               .dimension = 816,
                                               .noiseBits = 18,
                                               .gadget = {6, 3}};

/// Its first `dimension` coefficients are uniform bits, and the rest are zero.
GlweSecret deriveDenseSecret(const SecretKey &key, const DenseParameters &parameters);

/// An LWE ciphertext modulo 2N, negated: X^body times X^mask[i] for each set bit is X^-phase.
struct Exponents {
  std::vector<std::uint32_t> mask;
  std::uint32_t body;
};

class DenseSwitch {
public:
  static std::vector<KeyRecipe> recipes(const DenseParameters &parameters);
  DenseSwitch(const DenseParameters &parameters, const KeyStore &keys);

  /// Keeps as many of the first slots as the middle ring has coefficients.
  Glwe apply(const Glwe &ring) const;

  /// One slot of what `apply` gave, for an accumulator of this degree. The phase is floored, and is
  /// off by `dimension` independent errors, each uniform over half a step.
  Exponents switchModulus(const Glwe &switched, std::size_t slot, std::size_t degree) const;

private:
  DenseParameters parameters;
  KeyRows toMiddle;
  TableKeySwitch toDense;
};

} // namespace luthier
