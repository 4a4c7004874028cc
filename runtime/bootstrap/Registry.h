#pragma once

#include "runtime/scheme/Scheme.h"

#include <span>
#include <string_view>

namespace luthier {

/// Every parameter set that users can reach.
std::span<const Scheme *const> allSchemes();

/// Null if there is none of that name.
const Scheme *findScheme(std::string_view name);

} // namespace luthier
