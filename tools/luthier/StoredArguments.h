#pragma once

#include "runtime/files/CiphertextFile.h"
#include "runtime/files/ColumnMatching.h"
#include "runtime/files/EvalKeyFile.h"

#include <span>
#include <string>
#include <vector>

namespace luthier::driver {

/// A program's arguments, found among the columns of one or more ciphertext files.
class StoredArguments {
public:
  /// Checks the files whole, so that damage stops a long run before it starts. Each of `choices` is
  /// ARGUMENT=COLUMN, where the column is a name or a number that counts through all the files.
  StoredArguments(std::span<const Path> paths, std::span<const Heading> arguments,
                  std::span<const std::string> choices, const EvalKeyFile &keys);

  /// Its key and rows hold for all the files, and it has a column for each argument.
  const CiphertextLayout &layout() const { return matched; }
  EncryptedColumns read(std::uint64_t chunk) const;

private:
  struct Source {
    std::size_t file, column;
  };

  void open(const Path &path, const EvalKeyFile &keys);
  std::vector<std::size_t> match(std::span<const Heading> arguments,
                                 std::span<const std::string> choices) const;

  std::vector<CiphertextFile> files;
  /// The columns of all the files, in order.
  std::vector<OfferedColumn> offered;
  std::vector<Source> offeredSources;
  /// One for each argument.
  std::vector<Source> sources;
  CiphertextLayout matched;
};

} // namespace luthier::driver
