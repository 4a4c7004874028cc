#include "runtime/files/CsvSplitter.h"

#include "runtime/files/CsvCell.h"
#include "runtime/support/Error.h"

#include <csv.h>

#include <new>
#include <utility>

namespace luthier {

CsvSplitter::CsvSplitter(char delimiter, Consumer consumer)
    : parser(std::make_unique<csv_parser>()), consumer(std::move(consumer)) {
  // Without strictness, one stray quote could swallow rows unnoticed.
  csv_init(parser.get(), CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(parser.get(), delimiter);
  csv_set_blk_size(parser.get(), std::size_t{1} << 16);
}

CsvSplitter::~CsvSplitter() { csv_free(parser.get()); }

void CsvSplitter::feed(std::string_view piece) {
  check(csv_parse(parser.get(), piece.data(), piece.size(), onCell, onLineEnd, this) ==
        piece.size());
}

void CsvSplitter::finish() { check(csv_fini(parser.get(), onCell, onLineEnd, this) == 0); }

void CsvSplitter::check(bool isParsed) const {
  if (failure)
    std::rethrow_exception(failure);
  if (isParsed)
    return;
  if (csv_error(parser.get()) != CSV_EPARSE)
    throw std::bad_alloc();
  throw Error("row {}, column {}: a quotation mark is misplaced or never closed", rowNumber,
              cellEnds.size() + 1);
}

void CsvSplitter::onCell(void *text, std::size_t size, void *splitter) {
  auto &self = *static_cast<CsvSplitter *>(splitter);
  self.lastCellIsBare = text == nullptr;
  if (text)
    self.rowText += trimSpaces({static_cast<const char *>(text), size});
  self.cellEnds.push_back(self.rowText.size());
}

void CsvSplitter::onLineEnd(int terminator, void *splitter) {
  auto &self = *static_cast<CsvSplitter *>(splitter);
  const bool followsReturn = std::exchange(self.followsCarriageReturn, terminator == CSV_CR);
  if (self.failure || (followsReturn && terminator == CSV_LF && self.cellEnds.empty()))
    return;
  try {
    self.endRow();
  } catch (...) {
    self.failure = std::current_exception();
  }
}

void CsvSplitter::endRow() {
  cells.clear();
  std::size_t start = 0;
  for (const std::size_t end : cellEnds) {
    cells.push_back(std::string_view(rowText).substr(start, end - start));
    start = end;
  }
  // A lone "" is how a table of one column writes a missing value, so it is no empty row.
  const bool isLoneQuotedCell = cells.size() == 1 && !lastCellIsBare;
  while (!isLoneQuotedCell && !cells.empty() && cells.back().empty())
    cells.pop_back();
  consumer({rowNumber, cells});
  ++rowNumber;
  rowText.clear();
  cellEnds.clear();
}

} // namespace luthier
