#pragma once

#include "runtime/scheme/Scheme.h"

#include <span>

namespace luthier::test {

/// Schemes with round figures and no cryptography behind them. They reach the corners of the
/// `Scheme` interface, and keep the tests' expectations still while real parameters are tuned.
///
/// | Name                    | Digit bits | Table bits | Budget | Rotation | (in units of 2^-24)
/// | model-4                 | 4          | 4          | 8.5    | 0.01
/// | model-3, model-2        | 3, 2       | 3, 2       | 8.5    | 0.01
/// | model-tight             | 4          | 4          | 2.5    | 0.02
/// | model-wide              | 4          | 12         | 8.5    | 0.01
/// | model-barely-wide       | 3          | 4          | 2.5    | 0.02
std::span<const Scheme *const> modelSchemes();

/// The first of them, which resembles the default scheme.
inline const Scheme &typicalScheme() { return *modelSchemes().front(); }

} // namespace luthier::test
