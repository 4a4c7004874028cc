#pragma once

#include "runtime/core/Packing.h"

#include <optional>

namespace luthier {

/// Moves digits from row to row. Each result gains at most `packingVariance`.
class RowMover {
public:
  /// `keys` must outlive the mover, which loads the packing key when it first needs it.
  explicit RowMover(const KeyStore &keys) : keys(keys) {}

  /// Copies the first row into every row.
  Glwe broadcast(Glwe digit);

  /// Rows `first` to `first + count - 1` of a column of `rows` rows, whose chunks are `chunks`.
  /// Rows past its end are zero, whatever the padding of its last chunk holds.
  Glwe slice(std::span<const Glwe *const> chunks, std::size_t rows, std::size_t first,
             std::size_t count);

private:
  const PackingKey &key();

  const KeyStore &keys;
  std::optional<PackingKey> loaded;
};

} // namespace luthier
