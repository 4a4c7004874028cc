#include "runtime/files/HeaderCodec.h"

#include <cstring>

namespace luthier {

flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>>
HeaderBuilder::store(const KeyIdentity &identity) {
  return CreateVector(reinterpret_cast<const std::uint8_t *>(identity.data()), identity.size());
}

flatbuffers::Offset<stored::Heading> HeaderBuilder::store(const Heading &heading) {
  heading.validate();
  return stored::CreateHeading(*this, CreateString(heading.name), heading.isNamed, heading.width,
                               heading.isSigned);
}

flatbuffers::Offset<stored::Encoding> HeaderBuilder::store(const ColumnEncoding &encoding) {
  std::vector<stored::DigitField> fields;
  for (const DigitField &field : encoding.fields)
    fields.emplace_back(field.shift, field.bits);
  return stored::CreateEncoding(*this, encoding.modulusBits, CreateVectorOfStructs(fields),
                                encoding.variance);
}

KeyIdentity load(const flatbuffers::Vector<std::uint8_t> &identity) {
  KeyIdentity loaded;
  if (identity.size() != loaded.size())
    throw Error("its key identity has {} bytes, not {}", identity.size(), loaded.size());
  std::memcpy(loaded.data(), identity.data(), loaded.size());
  return loaded;
}

std::string load(const flatbuffers::String &name) {
  if (name.size() > maxNameBytes)
    throw Error("a name is longer than {} bytes", maxNameBytes);
  return name.str();
}

Heading load(const stored::Heading &heading) {
  Heading loaded{load(*heading.name()), heading.is_named(), heading.width(), heading.is_signed()};
  loaded.validate();
  return loaded;
}

ColumnEncoding load(const stored::Encoding &encoding) {
  if (encoding.fields()->size() > maxColumnWidth)
    throw Error("a column has more than {} digits", maxColumnWidth);
  ColumnEncoding loaded{encoding.modulus_bits(), {}, encoding.variance()};
  for (const stored::DigitField *field : *encoding.fields())
    loaded.fields.push_back({field->shift(), field->bits()});
  return loaded;
}

} // namespace luthier
