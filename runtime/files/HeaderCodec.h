// Between Luthier's own types and the tables of Headers.fbs. Only this layer includes it.
#pragma once

#include "runtime/core/SecretKey.h"
#include "runtime/files/Container.h"
#include "runtime/files/Headers_generated.h"
#include "runtime/files/Heading.h"
#include "runtime/scheme/Encoding.h"

#include <span>
#include <vector>

namespace luthier {

/// Stores fields even where they have their default, so a header's size is free of its numbers.
class HeaderBuilder : public flatbuffers::FlatBufferBuilder {
public:
  HeaderBuilder() { ForceDefaults(true); }

  flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> store(const KeyIdentity &identity);
  flatbuffers::Offset<stored::Heading> store(const Heading &heading);
  flatbuffers::Offset<stored::Encoding> store(const ColumnEncoding &encoding);

  template <class Item, class Store>
  auto storeEach(const std::vector<Item> &items, Store storeOne) {
    std::vector<decltype(storeOne(items.front()))> offsets;
    for (const Item &item : items)
      offsets.push_back(storeOne(item));
    return CreateVector(offsets);
  }

  template <class Item>
  auto store(const std::vector<Item> &items) {
    return storeEach(items, [this](const Item &item) { return store(item); });
  }

  template <class Header>
  std::vector<std::byte> finish(flatbuffers::Offset<Header> header) {
    Finish(header);
    const std::span bytes = std::as_bytes(std::span(GetBufferPointer(), GetSize()));
    return {bytes.begin(), bytes.end()};
  }
};

KeyIdentity load(const flatbuffers::Vector<std::uint8_t> &identity);
std::string load(const flatbuffers::String &name);
Heading load(const stored::Heading &heading);
ColumnEncoding load(const stored::Encoding &encoding);

template <class Table>
auto load(const flatbuffers::Vector<flatbuffers::Offset<Table>> &tables) {
  std::vector<decltype(load(*tables.Get(0)))> items;
  for (const Table *table : tables)
    items.push_back(load(*table));
  return items;
}

/// Verifies a file's header and hands it to `loader`, whose refusals are reported as damage.
template <class Header, class Loader>
const Header &loadHeader(const ContainerReader &file, Loader loader) {
  const auto *bytes = reinterpret_cast<const std::uint8_t *>(file.header().data());
  // A header that lists one table many times over would take far more memory than its size.
  constexpr unsigned maxDepth = 8, leastTableBytes = 16;
  flatbuffers::Verifier verifier(bytes, file.header().size(), maxDepth,
                                 file.header().size() / leastTableBytes);
  if (!verifier.VerifyBuffer<Header>(nullptr))
    throw file.damaged("its header is malformed");
  const Header &header = *flatbuffers::GetRoot<Header>(bytes);
  try {
    loader(header);
  } catch (const Error &refusal) {
    throw file.damaged(refusal.what());
  }
  return header;
}

} // namespace luthier
