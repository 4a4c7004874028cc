#pragma once

#include "runtime/core/StoredKey.h"
#include "runtime/support/Error.h"

#include <map>

namespace luthier {

/// An evaluation key that is never written to a file.
class MemoryKeys final : public KeyStore {
public:
  /// Zeroed room for a part.
  std::span<std::byte> add(const KeyDescription &part) {
    return parts[part.name] = Buffer<std::byte>(part.bytes);
  }

  void generate(const std::vector<KeyRecipe> &recipes, const SecretKey &secret) {
    for (const KeyRecipe &recipe : recipes)
      recipe.generate(secret, add(recipe.description), ignoreProgress);
  }

  bool contains(std::string_view name) const override { return parts.contains(name); }

  void read(std::string_view name, const Reader &reader) const override {
    if (!contains(name))
      throw Error("the evaluation key has no part '{}'", name);
    reader(parts.find(name)->second);
  }

private:
  std::map<std::string, Buffer<std::byte>, std::less<>> parts;
};

} // namespace luthier
