// One formula for each primitive. Each gives the variance that it adds to one coefficient's phase.
#pragma once

#include "runtime/scheme/Parameters.h"

#include <cstddef>

namespace luthier {

/// Of rounding a uniform torus element to `bits` bits.
double roundingVariance(double bits);

/// Of one digit of a uniform torus element.
double digitVariance(Gadget gadget);

/// Of a key's ciphertext, as stored.
double keyVariance(KeyEncryption encryption);

/// How a key's rows are transformed. The error of double precision in a product's masks is
/// multiplied by the secret, and then exceeds the key's own noise. The split transform cuts each
/// mask into a short part, whose product is rounded to its exact value, and a small rest.
enum class Fft { plain, split };

/// A sum of products between digits and rows of a key: the heart of every external product, key
/// switch and slot filter.
struct GadgetProduct {
  Gadget gadget;
  /// The polynomials that are decomposed and summed.
  double polynomials;
  KeyEncryption key;
  /// Of the secret that the key is under.
  double secretSquaredNorm = ringWeight;
  /// Any transform levels beyond the polynomial's own.
  unsigned extraLevels = 0;
  Fft fft = Fft::plain;
};

/// The key's noise, times the digits.
double keyNoiseVariance(const GadgetProduct &product);
/// The error of double precision, in the body and in the masks times the secret.
double floatingPointVariance(const GadgetProduct &product);
inline double gadgetProductVariance(const GadgetProduct &product) {
  return keyNoiseVariance(product) + floatingPointVariance(product);
}

/// Of a key switch or automorphism from a secret with this squared norm.
double keySwitchVariance(const GadgetProduct &product, double sourceSquaredNorm);

/// Of an external product by a bit or monomial.
double externalProductVariance(Gadget gadget, KeyEncryption key);

/// Of a key switch, from a secret as heavy as the ring's, whose key has a row for each magnitude of
/// each digit.
double tableKeySwitchVariance(Gadget gadget, KeyEncryption key);

/// Of multiplying a ciphertext by one polynomial of the ring secret, in any shape. The noise that
/// it had is multiplied too.
double schemeSwitchVariance(GlweShape shape, Gadget gadget, Fft fft);

/// Of one level of packing or of the trace.
double packingLevelVariance(Gadget gadget = packingGadget, Fft fft = Fft::plain);
/// Of packing up to `chunkRows` ciphertexts into one, or of a full trace.
double packingVariance();

/// What `PackingKey::trace` adds, from `fromLevel` to the top, summed over all coefficients.
double traceEnergy(double levelVariance, unsigned fromLevel);
/// What `PackingKey::unpack` adds to each result, summed over all coefficients. `automorphism` is
/// the variance of one whose input was not halved.
double unpackingEnergy(double levelVariance, double automorphism, unsigned levels);

/// Bounds the chance that a Gaussian plus `roundings` independent errors, each uniform over a width
/// of `step`, reaches `margin` on either side. Few roundings have far thinner tails than a Gaussian
/// of their variance, which is what lets a sparse secret use a small ring.
double log2TailBound(double margin, double gaussianVariance, double roundings = 0, double step = 0);

} // namespace luthier
