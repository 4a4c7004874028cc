#include "runtime/bootstrap/Registry.h"

#include "runtime/bootstrap/Backend.h"

#include <algorithm>

namespace luthier {

// Each family's CMakeLists.txt puts it in this list.
#define LUTHIER_FAMILY(function, byName) Family function();
#include "runtime/bootstrap/Families.inc"
#undef LUTHIER_FAMILY

namespace {

struct Registry {
  Registry() {
#define LUTHIER_FAMILY(function, byName) add(function(), byName);
#include "runtime/bootstrap/Families.inc"
#undef LUTHIER_FAMILY
  }

  void add(Family family, bool byName) {
    for (auto &backend : family) {
      named.push_back(backend.get());
      if (!byName)
        candidates.push_back(backend.get());
      owners.push_back(std::move(backend));
    }
  }

  Family owners;
  std::vector<const Scheme *> candidates, named;
};

const Registry &registry() {
  static const Registry instance;
  return instance;
}

} // namespace

std::span<const Scheme *const> allSchemes() { return registry().candidates; }

std::span<const Scheme *const> namedSchemes() { return registry().named; }

const Scheme *findScheme(std::string_view name) {
  const auto found = std::ranges::find(namedSchemes(), name, &Scheme::name);
  return found == namedSchemes().end() ? nullptr : *found;
}

} // namespace luthier
