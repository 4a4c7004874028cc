#pragma once

#include "runtime/core/KeyStore.h"
#include "runtime/engine/StoredColumn.h"
#include "runtime/engine/luthier_runtime.h"
#include "runtime/support/Progress.h"

#include <memory>
#include <span>
#include <vector>

namespace luthier {

/// Native code, and the columns that it takes and gives.
struct Executable {
  LuthierEntryPoint start;
  LuthierEntryPoint process;
  std::vector<ColumnEncoding> arguments;
  std::vector<ColumnEncoding> results;
};

/// Runs one program over any number of chunks, on as many threads as oneTBB allows. It loads each
/// key when first needed, and its memory does not grow with the number of rows.
class Server {
public:
  /// `keys` must outlive the server.
  Server(Executable program, const KeyStore &keys);
  ~Server();

  const std::vector<ColumnFormat> &resultFormats() const;

  /// Takes a stored column for each argument, in any encoding of the right width, and returns the
  /// bytes of each result.
  std::vector<std::vector<std::byte>> process(std::span<const StoredColumn> arguments,
                                              std::size_t rows, const Progress &progress);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace luthier
