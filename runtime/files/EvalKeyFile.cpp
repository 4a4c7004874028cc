#include "runtime/files/EvalKeyFile.h"

#include "runtime/files/HeaderCodec.h"
#include "runtime/files/Wording.h"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace luthier {
namespace {

std::vector<std::byte> headerOf(const KeyIdentity &identity,
                                const std::vector<KeyDescription> &parts) {
  HeaderBuilder builder;
  const auto storedParts = builder.storeEach(parts, [&](const KeyDescription &part) {
    return stored::CreateKeyPart(builder, builder.CreateString(part.name), part.bytes);
  });
  return builder.finish(stored::CreateEvalKeyHeader(builder, builder.store(identity), storedParts));
}

} // namespace

std::uint64_t evalKeyFileBytes(const std::vector<KeyDescription> &parts) {
  std::uint64_t bytes = bodyOffset(headerOf({}, parts).size());
  for (const KeyDescription &part : parts)
    bytes += blockBytes(part.bytes);
  return bytes;
}

void writeEvalKey(OutputFile &file, const KeyIdentity &identity,
                  const std::vector<KeyDescription> &parts, const KeyStore &source) {
  ContainerWriter writer(file, FileKind::EvalKey, headerOf(identity, parts));
  for (const KeyDescription &part : parts)
    source.read(part.name, [&](std::span<const std::byte> bytes) {
      if (bytes.size() != part.bytes)
        throw std::logic_error("a key part differs in size from its description");
      writer.append(bytes);
    });
}

EvalKeyFile::EvalKeyFile(const Path &path) : file(path, FileKind::EvalKey) {
  loadHeader<stored::EvalKeyHeader>(file, [&](const auto &header) {
    keyIdentity = load(*header.key_identity());
    std::set<std::string> names;
    for (const stored::KeyPart *part : *header.parts()) {
      descriptions.push_back({load(*part->name()), part->bytes()});
      if (!names.insert(descriptions.back().name).second)
        throw Error("it lists the part {} twice", quote(descriptions.back().name));
    }
  });
  for (const KeyDescription &part : descriptions)
    offsets.push_back(file.claimBlock(part.bytes));
  file.expectEnd();
}

std::vector<KeyDescription> EvalKeyFile::missing(const std::vector<KeyDescription> &needed) const {
  std::vector<KeyDescription> lacking;
  for (const KeyDescription &part : needed) {
    const auto found = find(part.name);
    if (found == descriptions.end())
      lacking.push_back(part);
    else if (found->bytes != part.bytes)
      throw file.damaged(fmt::format("its part {} has {} bytes, not {}", quote(part.name),
                                     found->bytes, part.bytes));
  }
  return lacking;
}

void EvalKeyFile::verify() const {
  for (const KeyDescription &part : descriptions)
    read(part.name, [](std::span<const std::byte>) {});
}

bool EvalKeyFile::contains(std::string_view part) const { return find(part) != descriptions.end(); }

void EvalKeyFile::read(std::string_view part, const Reader &reader) const {
  const auto found = find(part);
  if (found == descriptions.end())
    throw Error("{} lacks the key part {}", name(), quote(part));
  file.lend(offsets[found - descriptions.begin()], found->bytes, "the part " + quote(part), reader);
}

std::vector<KeyDescription>::const_iterator EvalKeyFile::find(std::string_view part) const {
  return std::ranges::find(descriptions, part, &KeyDescription::name);
}

std::string describe(const std::vector<KeyDescription> &parts) {
  std::vector<std::string> names;
  std::uint64_t bytes = 0;
  for (const KeyDescription &part : parts) {
    names.push_back(part.name);
    bytes += part.bytes;
  }
  return fmt::format("{} ({})", quoteList(names), describeBytes(bytes));
}

} // namespace luthier
