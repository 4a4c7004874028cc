#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace luthier {

struct CsvRow {
  /// From 1, as a spreadsheet counts: empty rows count, and a line break in quotes does not.
  std::size_t number;
  /// Trimmed, and without the empty cells at the end. An empty row has none.
  std::span<const std::string_view> cells;
};

/// Cuts text that arrives in pieces into rows of cells.
class CsvSplitter {
public:
  using Consumer = std::function<void(const CsvRow &)>;

  CsvSplitter(char delimiter, Consumer consumer);
  ~CsvSplitter();

  void feed(std::string_view piece);
  void finish();

private:
  static void onCell(void *text, std::size_t size, void *splitter);
  static void onLineEnd(int terminator, void *splitter);
  void endRow();
  void check(bool isParsed) const;

  std::unique_ptr<csv_parser> parser;
  Consumer consumer;
  std::size_t rowNumber = 1;
  std::string rowText;
  std::vector<std::size_t> cellEnds;
  std::vector<std::string_view> cells;
  bool lastCellIsBare = false, followsCarriageReturn = false;
  /// Held back, because it may not unwind through libcsv.
  std::exception_ptr failure;
};

} // namespace luthier
