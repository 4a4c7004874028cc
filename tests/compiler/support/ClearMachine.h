#pragma once

#include "compiler/Compiler.h"

namespace luthier::test {

using Columns = std::vector<std::vector<std::uint64_t>>;

/// Runs a plan's native code on unencrypted digits, through an implementation of the runtime's C
/// interface that is stricter than the real one.
///
/// It throws if a digit leaves the window that its lookup states, a table does not fit its scheme,
/// or a result is not clean. It also gives digits random noise by the scheme's description, and
/// throws if the measured variance anywhere passes what the plan allows for.
Columns runInTheClear(const Plan &plan, const Columns &arguments);

} // namespace luthier::test
