#pragma once

#include "runtime/files/CsvSplitter.h"
#include "runtime/files/Heading.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace luthier {

/// Tells titles, the header and records apart, and reads each record's values for the arguments.
class CsvTable {
public:
  explicit CsvTable(std::span<const Heading> arguments);

  /// If the row is a record, adds its values to `columns` and returns true.
  bool read(const CsvRow &row, ClearColumns &columns);
  /// Checks the header of a file that turned out to have no records.
  void finish();

private:
  struct Layout {
    /// The cell of each argument.
    std::vector<std::size_t> cells;
    /// No record may have more cells.
    std::size_t width;
  };
  struct TextRow {
    std::size_t number;
    std::vector<std::string> cells;
    std::size_t filledCells() const;
  };

  bool takeAsTitleOrHeader(const CsvRow &row);
  bool isSurelyHeader(const TextRow &row) const;
  Layout layoutUnder(const TextRow &row) const;
  Layout chooseLayout() const;
  void readRecord(const CsvRow &row, const Layout &places, ClearColumns &columns) const;

  std::span<const Heading> arguments;
  bool hasNamedArguments;
  /// The likeliest header so far.
  std::optional<TextRow> header;
  /// Whether text in the next row is a faulty record rather than a later header.
  bool expectsRecord = false;
  /// Known from the first record on.
  std::optional<Layout> layout;
};

} // namespace luthier
