#pragma once

#include "runtime/bootstrap/circuit/TreeNoise.h"

namespace luthier::test {

/// States each output's variance with no allowance for its tail, so that it can be held to a
/// measurement closely.
template <class Scheme>
class BareVariance final : public Scheme {
public:
  using Scheme::Scheme;

private:
  double statedVariance(const TreeNoise &noise) const override { return noise.variance(); }
};

} // namespace luthier::test
