#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

namespace luthier {

/// The named parts of an evaluation key, wherever they are kept.
class KeyStore {
public:
  using Reader = std::function<void(std::span<const std::byte>)>;

  virtual ~KeyStore() = default;
  virtual bool contains(std::string_view name) const = 0;
  /// Lends `reader` a part's bytes, or throws if it is missing or damaged.
  virtual void read(std::string_view name, const Reader &reader) const = 0;
};

} // namespace luthier
