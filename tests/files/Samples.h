// A small file of each kind. The formats treat keys and ciphertexts as opaque, so these are filler.
#pragma once

#include "runtime/files/CiphertextFile.h"
#include "runtime/files/ClientFile.h"
#include "runtime/files/EvalKeyFile.h"
#include "runtime/files/ProgramFile.h"
#include "runtime/files/SecretKeyFile.h"

#include <algorithm>
#include <random>

namespace luthier::samples {

inline const KeyIdentity identity{std::byte{0xAB}, std::byte{1}, std::byte{2}};
inline const std::vector<Heading> headings{{"age", true, 3, false}, {"arg1", false, 1, true}};
inline const std::vector<KeyDescription> parts{{"first", 100}, {"empty", 0}, {"third", 56}};
inline const ProgramFile program{"a-scheme",
                                 1000,
                                 {headings, {headings[1]}, {headings[0]}, {}, {}, headings},
                                 "func.func @main"};
inline const ClientFile client{"a-scheme", true, program.signature};

inline std::vector<std::byte> filler(std::size_t size, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::byte> bytes(size);
  std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
  return bytes;
}

inline ColumnFormat formatOf(unsigned width) {
  return ColumnFormat::fresh({5, uniformFields(width, 2), freshVariance()});
}

inline NativeCache cache() {
  return {"a-tag",
          42,
          true,
          {{PartRole::Row, {formatOf(3).encoding}, {formatOf(8).encoding}, "object code"},
           {PartRole::Merge, {formatOf(8).encoding}, {formatOf(9).encoding}, "more code"}},
          {{Source::Shared}, {{0, 128}}, 1000}};
}

inline EncryptedColumns chunkOf(const CiphertextLayout &layout, std::uint64_t chunk) {
  EncryptedColumns columns;
  for (const ColumnFormat &format : layout.formats)
    columns.push_back(filler(format.chunkBytes(layout.rowsOf(chunk)), 2 * chunk + columns.size()));
  return columns;
}

inline EncryptedColumns sharedRow() { return {filler(formatOf(2).chunkBytes(1), 99)}; }

inline CiphertextLayout writeCiphertexts(const Path &path, std::uint64_t rows,
                                         bool hasShared = true) {
  CiphertextLayout layout{identity, headings, {formatOf(3), formatOf(1)}, rows};
  if (hasShared)
    layout.shared = {{{"limit", true, 2, false}}, {formatOf(2)}};
  OutputFile file(path);
  CiphertextWriter writer(file, identity, headings, layout.formats, layout.shared);
  for (std::uint64_t chunk = 0; chunk < layout.chunks(); ++chunk)
    writer.append(chunkOf(layout, chunk), layout.rowsOf(chunk));
  writer.commit(hasShared ? sharedRow() : EncryptedColumns{});
  return layout;
}

struct FillerKeys : KeyStore {
  bool contains(std::string_view) const override { return true; }
  void read(std::string_view name, const Reader &reader) const override {
    reader(filler(std::ranges::find(parts, name, &KeyDescription::name)->bytes, name[0]));
  }
};

template <class Write>
Path written(const Path &path, Write write) {
  OutputFile file(path);
  write(file);
  file.commit();
  return path;
}

inline Path writeKeyParts(const Path &path, const std::vector<KeyDescription> &chosen = parts) {
  return written(path,
                 [&](OutputFile &file) { writeEvalKey(file, identity, chosen, FillerKeys()); });
}

inline Path writeSecret(const Path &path, const SecretKey &key = SecretKey::generate()) {
  return written(path, [&](OutputFile &file) { writeSecretKey(file, key); });
}

template <class Contents>
Path write(const Path &path, const Contents &contents) {
  return written(path, [&](OutputFile &file) { contents.write(file); });
}

} // namespace luthier::samples
