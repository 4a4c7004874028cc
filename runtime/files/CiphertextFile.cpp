#include "runtime/files/CiphertextFile.h"

#include "runtime/files/HeaderCodec.h"
#include "runtime/files/Wording.h"

#include <algorithm>
#include <stdexcept>

namespace luthier {
namespace {

std::vector<std::byte> headerOf(const CiphertextLayout &layout) {
  HeaderBuilder builder;
  std::vector<flatbuffers::Offset<stored::CiphertextColumn>> columns;
  for (std::size_t column = 0; column < layout.formats.size(); ++column) {
    const ColumnFormat &format = layout.formats[column];
    const auto heading = builder.store(layout.headings.at(column));
    columns.push_back(stored::CreateCiphertextColumn(
        builder, heading, builder.store(format.encoding), format.maskBits, format.bodyBits));
  }
  const auto key = builder.store(layout.key);
  return builder.finish(stored::CreateCiphertextHeader(builder, key, layout.rows, chunkRows,
                                                       builder.CreateVector(columns)));
}

CiphertextLayout layoutOf(const stored::CiphertextHeader &header) {
  if (header.chunk_rows() != chunkRows)
    throw Error("its chunks have {} rows, not {}", header.chunk_rows(), chunkRows);
  if (header.columns()->size() == 0)
    throw Error("it has no columns");
  CiphertextLayout layout{.key = load(*header.key_identity()), .rows = header.rows()};
  for (const stored::CiphertextColumn *column : *header.columns()) {
    const Heading &heading = layout.headings.emplace_back(load(*column->heading()));
    const ColumnFormat &format = layout.formats.emplace_back(
        ColumnFormat{load(*column->encoding()), column->mask_bits(), column->body_bits()});
    format.validate();
    if (format.encoding.width() != heading.width)
      throw Error("the digits of column {} do not make up its width", quote(heading.name));
  }
  return layout;
}

/// Where each column starts within a chunk of `rows` rows, and then where the chunk ends.
std::vector<std::uint64_t> offsetsWithinChunk(const CiphertextLayout &layout, std::size_t rows) {
  std::vector<std::uint64_t> offsets{0};
  for (const ColumnFormat &format : layout.formats)
    offsets.push_back(offsets.back() + (rows == 0 ? 0 : blockBytes(format.chunkBytes(rows))));
  return offsets;
}

} // namespace

std::size_t CiphertextLayout::rowsOf(std::uint64_t chunk) const {
  return std::min<std::uint64_t>(chunkRows, rows - chunk * chunkRows);
}

std::uint64_t CiphertextLayout::fileBytes() const {
  return bodyOffset(headerOf(*this).size()) +
         rows / chunkRows * offsetsWithinChunk(*this, chunkRows).back() +
         offsetsWithinChunk(*this, rows % chunkRows).back();
}

CiphertextWriter::CiphertextWriter(OutputFile &file, const KeyIdentity &key,
                                   std::vector<Heading> headings, std::vector<ColumnFormat> formats)
    : file(file), layout{key, std::move(headings), std::move(formats)},
      container(file, FileKind::Ciphertexts, headerOf(layout)) {}

void CiphertextWriter::append(const EncryptedColumns &columns, std::size_t rows) {
  const auto hasItsSize = [&](const std::vector<std::byte> &bytes, const ColumnFormat &format) {
    return bytes.size() == format.chunkBytes(rows);
  };
  if (layout.rows % chunkRows != 0 || rows == 0 || rows > chunkRows ||
      !std::ranges::equal(columns, layout.formats, hasItsSize))
    throw std::logic_error("a chunk does not fit its ciphertext file");
  for (const std::vector<std::byte> &bytes : columns)
    container.append(bytes);
  layout.rows += rows;
}

void CiphertextWriter::commit() {
  container.replaceHeader(headerOf(layout));
  file.commit();
}

CiphertextFile::CiphertextFile(const Path &path) : file(path, FileKind::Ciphertexts) {
  loadHeader<stored::CiphertextHeader>(file,
                                       [&](const auto &header) { contents = layoutOf(header); });
  fullChunkOffsets = offsetsWithinChunk(contents, chunkRows);
  shortChunkOffsets = offsetsWithinChunk(contents, contents.rows % chunkRows);
  firstChunk = file.claim(fullChunkOffsets.back(), contents.rows / chunkRows);
  file.claim(shortChunkOffsets.back(), 1);
  file.expectEnd();
}

std::vector<std::byte> CiphertextFile::read(std::uint64_t chunk, std::size_t column) const {
  const std::size_t rows = contents.rowsOf(chunk);
  const auto &offsets = rows == chunkRows ? fullChunkOffsets : shortChunkOffsets;
  std::vector<std::byte> bytes(contents.formats[column].chunkBytes(rows));
  file.read(firstChunk + chunk * fullChunkOffsets.back() + offsets[column], bytes,
            fmt::format("rows {} to {} of column {}", chunk * chunkRows + 1,
                        chunk * chunkRows + rows, quote(contents.headings[column].name)));
  return bytes;
}

EncryptedColumns CiphertextFile::read(std::uint64_t chunk) const {
  EncryptedColumns columns;
  for (std::size_t column = 0; column < contents.formats.size(); ++column)
    columns.push_back(read(chunk, column));
  return columns;
}

void CiphertextFile::verify() const {
  for (std::uint64_t chunk = 0; chunk < contents.chunks(); ++chunk)
    read(chunk);
}

} // namespace luthier
