#include "tools/luthier/ResultWriter.h"

#include "runtime/files/Wording.h"

namespace luthier::driver {

ResultWriter::ResultWriter(const CsvOutputs &paths, std::span<const Heading> columns,
                           std::span<const Heading> totals, std::span<const Path> inputs)
    : totalHeadings(totals), output(paths.rows, inputs),
      outputsTotals(columns.empty() && (paths.totals.empty() || paths.rows != standardStream)) {
  if (!paths.totals.empty()) {
    if (totals.empty())
      throw Error("--totals: there are none; `enc.reduce` makes a result a total");
    if (paths.rows != standardStream && isSameFile(paths.rows, paths.totals))
      throw Error("the rows and the totals cannot both go to {}", paths.totals.string());
    totalsFile.emplace(paths.totals, inputs);
  }
  if (!columns.empty())
    rowWriter.emplace(output, columns);
}

void ResultWriter::append(const ClearColumns &columns, std::size_t rows) {
  if (rowWriter)
    rowWriter->append(columns, rows);
}

void ResultWriter::commit(const ClearColumns &totals) {
  if (outputsTotals)
    CsvWriter(output, totalHeadings).append(totals, 1);
  if (totalsFile) {
    CsvWriter(*totalsFile, totalHeadings).append(totals, 1);
    return OutputFile::commitTogether({&output, &*totalsFile});
  }
  output.commit();
  if (!outputsTotals && !totalHeadings.empty())
    fmt::print(stderr, "luthier: note: --totals FILE writes the {} left out here\n",
               countOf(totalHeadings.size(), "column"));
}

} // namespace luthier::driver
