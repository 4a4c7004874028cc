#include "runtime/engine/Client.h"

#include "runtime/bootstrap/Backend.h"
#include "runtime/core/Bits.h"
#include "runtime/core/Encryptor.h"
#include "runtime/core/Packing.h"
#include "runtime/engine/StoredDigit.h"
#include "runtime/support/Error.h"

#include <algorithm>

namespace luthier {
namespace {

std::uint64_t lowBits(std::uint64_t value, unsigned bits) {
  return value & ((std::uint64_t{1} << bits) - 1);
}

} // namespace

Client::Client(const SecretKey &key)
    : key(key), ringSecret(std::make_unique<GlweSecret>(GlweSecret::ring(key))) {}

Client::~Client() = default;

void Client::generateKey(const Scheme &scheme, std::string_view name, std::span<std::byte> bytes,
                         const Progress &progress) const {
  for (const KeyRecipe &recipe : dynamic_cast<const Backend &>(scheme).keyRecipes())
    if (recipe.description.name == name) {
      recipe.generate(key, bytes, progress);
      return;
    }
  throw Error("scheme '{}' has no key part '{}'", scheme.name(), name);
}

void Client::encrypt(const ColumnFormat &format, std::span<const std::uint64_t> values,
                     std::span<std::byte> bytes) const {
  const std::size_t rows = values.size();
  if (format != ColumnFormat::fresh(format.encoding) || rows > chunkRows ||
      bytes.size() != format.chunkBytes(rows))
    throw Error("{} bytes are not a fresh column of {} rows", bytes.size(), rows);
  Encryptor encryptor(*ringSecret);
  SecretWords bodies(rows);
  for (const auto [shift, bits] : format.encoding.fields) {
    fillRandom(bytes.first<seedSize>());
    const auto body = encryptor.encryptZero(bytes.first<seedSize>(), 0, ringEncryption.noiseBits);
    for (std::size_t row = 0; row < rows; ++row)
      bodies[row] = body[coefficientOfSlot(row)] +
                    (lowBits(values[row] >> shift, bits) << (64 - format.encoding.modulusBits));
    packTopBits(bodies, format.bodyBits, bytes.subspan(seedSize));
    bytes = bytes.subspan(storedDigitBytes(format, rows));
  }
}

void Client::decrypt(StoredColumn column, std::span<std::uint64_t> values) const {
  const ColumnEncoding &encoding = column.format->encoding;
  const std::uint64_t halfDigit = std::uint64_t{1} << (63 - encoding.modulusBits);
  Encryptor encryptor(*ringSecret);
  std::ranges::fill(values, 0);
  for (std::size_t digit = 0; digit < encoding.fields.size(); ++digit) {
    const auto [shift, bits] = encoding.fields[digit];
    const DigitWords words = readDigitWords(column, values.size(), digit);
    const auto product = encryptor.maskProduct(words.mask);
    for (std::size_t row = 0; row < values.size(); ++row) {
      const std::uint64_t phase = words.bodies[row] - product[coefficientOfSlot(row)];
      values[row] |= lowBits((phase + halfDigit) >> (64 - encoding.modulusBits), bits) << shift;
    }
  }
}

} // namespace luthier
