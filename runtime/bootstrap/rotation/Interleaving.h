// A ciphertext under s(X) is also one under s(X^r) in a ring r times as large, where it takes every
// rth coefficient. So r ciphertexts fit side by side there, with no key and no noise.
#pragma once

#include "runtime/core/Glwe.h"

namespace luthier {

/// Sets the coefficients `offset`, `offset` + r, ... of `whole`.
void interleave(const Glwe &part, std::size_t offset, Glwe &whole);

/// The part at offset 0.
Glwe deinterleave(const Glwe &whole, std::size_t degree);

/// `part` at offset 0, and zero elsewhere.
Glwe stretch(const Glwe &part, std::size_t degree);

} // namespace luthier
