#pragma once

#include "runtime/bootstrap/ntru/NtruParameters.h"
#include "runtime/core/GlweSecret.h"

namespace luthier {

/// Zero from its dimension on.
GlweSecret deriveShortSecret(const SecretKey &key, const ShortSecretParameters &parameters);

/// The invertible f.
GlweSecret deriveNtruSecret(const SecretKey &key, const NtruRingParameters &parameters);

} // namespace luthier
