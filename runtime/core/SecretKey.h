#pragma once

#include "runtime/support/Buffer.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace luthier {

/// Public. Ties keys and ciphertexts to the secret key that they belong to.
using KeyIdentity = std::array<std::byte, 16>;

/// A client's whole secret: a seed from which each scheme derives the secrets it needs, so that
/// adding evaluation keys never changes it.
class SecretKey {
public:
  static constexpr std::size_t seedBytes = 32;

  /// From the system's generator.
  static SecretKey generate();
  explicit SecretKey(std::span<const std::byte, seedBytes> stored);

  std::span<const std::byte, seedBytes> seed() const;
  KeyIdentity identity() const;

  /// Uniform words that depend only on the seed and both arguments. Stored keys and ciphertexts
  /// rely on this, and on how each secret is made from the words, never changing.
  SecretBuffer<std::uint64_t> derive(std::string_view label, std::uint64_t attempt,
                                     std::size_t words) const;

private:
  SecretKey() = default;
  SecretBuffer<std::byte> storage{seedBytes};
};

} // namespace luthier
