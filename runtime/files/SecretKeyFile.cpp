#include "runtime/files/SecretKeyFile.h"

#include "runtime/files/HeaderCodec.h"

namespace luthier {

void writeSecretKey(OutputFile &file, const SecretKey &key) {
  HeaderBuilder builder;
  const auto header = stored::CreateSecretKeyHeader(builder, builder.store(key.identity()));
  ContainerWriter(file, FileKind::SecretKey, builder.finish(header)).append(key.seed());
}

SecretKey readSecretKey(const Path &path) {
  ContainerReader file(path, FileKind::SecretKey);
  KeyIdentity identity;
  loadHeader<stored::SecretKeyHeader>(
      file, [&](const auto &header) { identity = load(*header.key_identity()); });
  const std::uint64_t offset = file.claimBlock(SecretKey::seedBytes);
  file.expectEnd();

  SecretBuffer<std::byte> seed(SecretKey::seedBytes);
  file.read(offset, seed, "the secret");
  SecretKey key(std::span<const std::byte>(seed).first<SecretKey::seedBytes>());
  if (key.identity() != identity)
    throw file.damaged("its secret does not match its key identity");
  return key;
}

std::string describe(const KeyIdentity &identity) {
  std::string digits;
  for (const std::byte byte : identity)
    digits += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
  return digits;
}

void requireSameKey(std::string_view name, const KeyIdentity &identity, std::string_view otherName,
                    const KeyIdentity &otherIdentity) {
  if (identity != otherIdentity)
    throw Error("wrong key: {} belongs to the secret key {}, but {} to {}", name,
                describe(identity), otherName, describe(otherIdentity));
}

} // namespace luthier
