#pragma once

#include <string>
#include <vector>

namespace luthier {

/// The instruction sets that this build has kernels for and this processor can run, best first.
std::vector<std::string> supportedSimdTargets();

std::string activeSimdTarget();

/// Forces one of `supportedSimdTargets()`. Spectra are laid out for the target that made them, so
/// call this before loading keys, while no other thread is in the runtime.
void useSimdTarget(const std::string &name);

} // namespace luthier
