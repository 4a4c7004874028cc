#include "runtime/files/ProgramFile.h"

#include "runtime/files/HeaderCodec.h"

namespace luthier {
namespace {

/// Writes a file whose body is one block. Its salt comes from its contents, and not by chance.
void writeReproducibly(OutputFile &file, FileKind kind, std::span<const std::byte> header,
                       std::span<const char> body) {
  const std::uint64_t salt = checksum(std::as_bytes(body), checksum(header));
  ContainerWriter(file, kind, header, salt).append(std::as_bytes(body));
}

std::string readOnlyBlock(ContainerReader &file, std::uint64_t bytes, std::string_view what) {
  const std::uint64_t offset = file.claimBlock(bytes);
  file.expectEnd();
  std::string body(bytes, '\0');
  file.read(offset, std::as_writable_bytes(std::span(body)), what);
  return body;
}

} // namespace

ProgramFile ProgramFile::read(const Path &path) {
  ContainerReader file(path, FileKind::Program);
  ProgramFile program;
  const auto &header = loadHeader<stored::ProgramHeader>(file, [&](const auto &stored) {
    program = {load(*stored.scheme()),
               stored.rows(),
               {load(*stored.arguments()), load(*stored.results())}};
  });
  program.text = readOnlyBlock(file, header.text_bytes(), "the program's text");
  return program;
}

void ProgramFile::write(OutputFile &file) const {
  HeaderBuilder builder;
  const auto name = builder.CreateString(scheme);
  const auto arguments = builder.store(signature.arguments);
  const auto results = builder.store(signature.results);
  const auto header =
      stored::CreateProgramHeader(builder, name, rows, arguments, results, text.size());
  writeReproducibly(file, FileKind::Program, builder.finish(header), text);
}

std::uint64_t ProgramFile::fingerprint() const {
  return checksum(std::as_bytes(std::span(text)), checksum(std::as_bytes(std::span(scheme)), rows));
}

NativeCache NativeCache::read(const Path &path) {
  ContainerReader file(path, FileKind::NativeCache);
  NativeCache cache;
  const auto &header = loadHeader<stored::NativeCacheHeader>(file, [&](const auto &stored) {
    cache = {load(*stored.compatibility_tag()), stored.program_fingerprint(), stored.bootstraps(),
             load(*stored.arguments()), load(*stored.results())};
  });
  cache.object = readOnlyBlock(file, header.object_bytes(), "the native code");
  return cache;
}

void NativeCache::write(OutputFile &file) const {
  HeaderBuilder builder;
  const auto tag = builder.CreateString(compatibilityTag);
  const auto taken = builder.store(arguments);
  const auto given = builder.store(results);
  const auto header = stored::CreateNativeCacheHeader(builder, tag, programFingerprint, bootstraps,
                                                      taken, given, object.size());
  writeReproducibly(file, FileKind::NativeCache, builder.finish(header), object);
}

} // namespace luthier
