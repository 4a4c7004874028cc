#pragma once

#include "runtime/bootstrap/Backend.h"

#include <algorithm>
#include <map>

namespace luthier {

/// The schemes that an evaluation key serves, each loaded when first used.
class Evaluators {
public:
  explicit Evaluators(const KeyStore &keys) : keys(keys) {}

  bool hasKeysFor(const Scheme &scheme) const {
    return std::ranges::all_of(scheme.keys(),
                               [&](const KeyDescription &key) { return keys.contains(key.name); });
  }

  Evaluator &operator[](const Scheme &scheme) {
    std::unique_ptr<Evaluator> &evaluator = loaded[&scheme];
    if (!evaluator)
      evaluator = dynamic_cast<const Backend &>(scheme).load(keys);
    return *evaluator;
  }

private:
  const KeyStore &keys;
  std::map<const Scheme *, std::unique_ptr<Evaluator>> loaded;
};

} // namespace luthier
