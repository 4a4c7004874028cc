#include "runtime/core/SecretKey.h"

#include "runtime/core/Random.h"

#include <sodium.h>

#include <algorithm>

namespace luthier {
namespace {

void keyedHash(SeedView key, std::string_view label, std::span<std::byte> hash) {
  crypto_generichash(reinterpret_cast<unsigned char *>(hash.data()), hash.size(),
                     reinterpret_cast<const unsigned char *>(label.data()), label.size(),
                     reinterpret_cast<const unsigned char *>(key.data()), key.size());
}

} // namespace

SecretKey SecretKey::generate() {
  SecretKey key;
  fillRandom(key.storage);
  return key;
}

SecretKey::SecretKey(SeedView stored) { std::ranges::copy(stored, storage.begin()); }

SeedView SecretKey::seed() const { return SeedView(storage); }

KeyIdentity SecretKey::identity() const {
  KeyIdentity identity;
  keyedHash(seed(), "identity", identity);
  return identity;
}

SecretBuffer<std::uint64_t> SecretKey::derive(std::string_view label, std::uint64_t attempt,
                                              std::size_t words) const {
  SecretBuffer<std::byte> subseed(seedSize);
  keyedHash(seed(), label, subseed);
  SecretBuffer<std::uint64_t> result(words);
  expandSeed(SeedView(subseed), attempt, result);
  return result;
}

} // namespace luthier
