#include "runtime/bootstrap/Registry.h"

#include "runtime/bootstrap/Backend.h"

#include <algorithm>

namespace luthier {

// Each family's CMakeLists.txt puts it in this list.
#define LUTHIER_FAMILY(function) Family function();
#include "runtime/bootstrap/Families.inc"
#undef LUTHIER_FAMILY

namespace {

constexpr Family (*families[])() = {
#define LUTHIER_FAMILY(function) function,
#include "runtime/bootstrap/Families.inc"
#undef LUTHIER_FAMILY
};

} // namespace

std::span<const Scheme *const> allSchemes() {
  static const struct Registered {
    Registered() {
      for (const auto family : families)
        for (auto &backend : family()) {
          schemes.push_back(backend.get());
          owners.push_back(std::move(backend));
        }
    }
    Family owners;
    std::vector<const Scheme *> schemes;
  } registered;
  return registered.schemes;
}

const Scheme *findScheme(std::string_view name) {
  const auto found = std::ranges::find(allSchemes(), name, &Scheme::name);
  return found == allSchemes().end() ? nullptr : *found;
}

} // namespace luthier
