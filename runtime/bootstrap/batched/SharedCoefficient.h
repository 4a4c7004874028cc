// Several small messages can share one coefficient, as the digits of a number in mixed radix, the
// first the most significant. One rotation then looks up all of them, each in a table of its own,
// whose size is that message's radix.
#pragma once

#include "runtime/scheme/Tables.h"

namespace luthier {

/// With an output for each message.
Tables lookUpApart(const std::vector<std::vector<int>> &tables);

/// With one output, which the results share in the same way. Each must be below its radix.
Tables lookUpTogether(const std::vector<std::vector<int>> &tables);

} // namespace luthier
