// Clear columns to and from CSV. docs/driver.md states the rules.
#pragma once

#include "runtime/files/Heading.h"
#include "runtime/files/OutputFile.h"
#include "runtime/support/Progress.h"

#include <functional>
#include <span>

namespace luthier {

/// Takes a column for each argument, of `rows` rows each.
using ChunkConsumer = std::function<void(const ClearColumns &columns, std::size_t rows)>;

/// Streams a file's records in chunks of `chunkRows` rows; only the last may have fewer.
void readCsv(const Path &path, std::span<const Heading> arguments, const ChunkConsumer &consumer,
             const Progress &progress = ignoreProgress);

class CsvWriter {
public:
  /// Writes the header. `headings` must outlive the writer.
  CsvWriter(OutputFile &file, std::span<const Heading> headings);
  void append(const ClearColumns &columns, std::size_t rows);

private:
  OutputFile &file;
  std::span<const Heading> headings;
};

} // namespace luthier
