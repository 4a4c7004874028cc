#pragma once

#include "runtime/core/GlweSecret.h"

namespace luthier {

/// The inverse modulo 2^64 and X^size + 1, for a size that is a power of two. It exists just when
/// the coefficients have an odd sum. No coefficient steers a branch or an address.
SecretWords ringInverse(std::span<const std::uint64_t> polynomial);

} // namespace luthier
