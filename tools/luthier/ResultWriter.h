#pragma once

#include "runtime/files/Csv.h"
#include "tools/luthier/Commands.h"

namespace luthier::driver {

/// Writes rows to the output and totals to their own file, both whole or neither. Where there are
/// only totals, they are the output too, unless that is standard output and they have a file.
class ResultWriter {
public:
  /// The headings must outlive the writer. No output may replace one of `inputs`.
  ResultWriter(const CsvOutputs &paths, std::span<const Heading> columns,
               std::span<const Heading> totals, std::span<const Path> inputs);

  void append(const ClearColumns &columns, std::size_t rows);
  /// Takes one row.
  void commit(const ClearColumns &totals);

private:
  std::span<const Heading> totalHeadings;
  OutputFile output;
  std::optional<OutputFile> totalsFile;
  std::optional<CsvWriter> rowWriter;
  bool outputsTotals;
};

} // namespace luthier::driver
