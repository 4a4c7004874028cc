// Parameter sets that meet the security rule, but that the compiler never chooses by itself, since
// others beat them.
#pragma once

#include "runtime/bootstrap/Backend.h"

namespace luthier {

/// With digits of 2 to 4 bits: other secrets, input degrees, wraps and packings.
Family batchedVariants();

/// With digits of 5 to 8 bits, which the compiler does not lower to.
Family wideBatchedVariants();

} // namespace luthier
