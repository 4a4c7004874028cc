#include "runtime/files/Csv.h"
#include "runtime/scheme/Encoding.h"
#include "tests/files/Scratch.h"

#include <random>

namespace luthier {
namespace {

using testing::ElementsAre;
using Headings = std::vector<Heading>;

const Headings named{{"price", true, 8, false}, {"qty", true, 4, false}};
const Headings unnamed{{"arg0", false, 8, false}, {"arg1", false, 4, false}};
const Headings single{unnamed[0]};
const ClearColumns clean{{200, 7}, {3, 15}};

class Csv : public ScratchTest {
protected:
  ClearColumns read(std::string_view text, const Headings &arguments) {
    ClearColumns all(arguments.size());
    chunkSizes.clear();
    readCsv(put("in.csv", text), arguments, [&](const ClearColumns &columns, std::size_t rows) {
      chunkSizes.push_back(rows);
      for (std::size_t index = 0; index < all.size(); ++index)
        all[index].insert(all[index].end(), columns[index].begin(), columns[index].end());
    });
    return all;
  }

  std::string print(const ClearColumns &columns, const Headings &headings) {
    OutputFile file(directory / "out.csv");
    CsvWriter(file, headings).append(columns, columns[0].size());
    file.commit();
    return readText(directory / "out.csv");
  }

  std::vector<std::size_t> chunkSizes;
};

TEST_F(Csv, ReadsWhatSpreadsheetsSave) {
  for (const char *text : {
           "price,qty\n200,3\n7,15\n",
           "200,3\n7,15",
           "\xEF\xBB\xBFprice,qty\r\n200,3\r\n7,15\r\n",
           "\xEF\xBB\xBF\"200\",3\r7,15\r",
           "price;qty\n200;3\n7;15\n",
           "sep=;\nprice;qty\n200;3\n7;15\n",
           "200\t3\n7\t15\n",
           "\"price\",\"qty\"\n\"200\",\" 3 \"\n\"7\",\"15\"\n",
           " price , qty \n 200 ,\t3\n7\xC2\xA0, 15 \n",
           "\n,\nprice,qty\n\n200,3\n , \n7,15\n\n,,\n",
           "Orders, March\n2024 sales report\n\nprice,qty\n200,3\n7,15\n",
           "Orders;;\nprice;qty;\n200;3;\n7;15;\n",
           ",price,qty\n0,200,3\n1,7,15\n",
           "price,qty\n0xC8,+3\n007,0Xf\n",
           "price,qty\n-56,3.0\n7.00,\xE2\x88\x92\x31\n",
       }) {
    EXPECT_EQ(read(text, named), clean) << text;
    EXPECT_EQ(read(text, unnamed), clean) << text;
  }
}

TEST_F(Csv, FindsNamedColumnsAmongOthers) {
  EXPECT_EQ(read("QTY,note,Price\n3,\"a, \"\"b\"\"\nc\",200\n15,,7\n", named), clean);
  EXPECT_EQ(read("weight;qty;price\n1,5;3;200\n2,25;15;7\n", named), clean);
  EXPECT_EQ(read("price,qty,tags\n200,3,a;b;c;d\n7,15,e;f;g;h\n", named), clean);
  EXPECT_EQ(read("qty,price\n200,3\n7,15\n", unnamed), clean);
}

TEST_F(Csv, ReadsOneColumnUnderATitle) {
  for (const char *text : {"x\n5\n", "Monthly report\nx\n5\n", "Report\n\nx\n5\n", "x1\n5\n"})
    EXPECT_EQ(read(text, single), ClearColumns{{5}}) << text;
  EXPECT_EQ(read("Report\n\"\"\nprice\n5\n", {named[0]}), ClearColumns{{5}});
  EXPECT_REFUSED(read("price\n\"\"\n5\n", {named[0]}), "empty");
  EXPECT_REFUSED(read("\"\"\n5\n", {named[0]}), "empty");
}

TEST_F(Csv, ReadsNoRecords) {
  for (const char *text : {"", "\n\n", "price,qty\n", "qty;price"})
    EXPECT_EQ(read(text, named), ClearColumns(2)) << text;
  EXPECT_REFUSED(read("price,other\n", named), "no column is named 'qty'");
  EXPECT_REFUSED(read("not a table\n", unnamed), "takes 2 columns by position");
}

TEST_F(Csv, NamesThePlaceOfAFault) {
  const std::pair<const char *, const char *> faults[] = {
      {"price,qty\n1,2\n256,2\n", "in.csv: row 3, column 1 ('price'): '256' is out of range"},
      {"qty;price\r\n\r\n16;2\r\n", "row 3, column 1 ('qty'): '16' is out of range"},
      {"-129,2\n", "this 8-bit column takes -128 to 255"},
      {"18446744073709551617,2\n", "is out of range"},
      {"1,2\n,2\n", "row 2, column 1 ('price'): the cell is empty"},
      {"1,2\n1\n", "row 2, column 2 ('qty'): the cell is empty"},
      {"1,2\n1,200,2\n", "row 2, column 3: there are too many cells"},
      {"1,2\n1.5,2\n", "'1.5' is not an integer"},
      {"1,2\n1.000,2\n", "'1.000' is not an integer"},
      {"1,2\n--1,2\n", "'--1' is not an integer"},
      {"1,2\n0x,2\n", "'0x' is not an integer"},
      {"1,2\nprice,qty\n", "row 2, column 1 ('price'): 'price' is not an integer"},
      {"price,qty\nabc,def\n1,2\n", "row 2, column 1 ('price'): 'abc' is not an integer"},
      {"price,quantity\n1,2\n", "row 1, the header: no column is named 'qty'"},
      {"price,qty,note\n1,2,\"open\n3,4,x\n", "row 2, column 3: a quotation mark"},
  };
  for (const auto &fault : faults)
    EXPECT_REFUSED(read(fault.first, named), fault.second);
  EXPECT_REFUSED(read(std::string_view("\xFF\xFE\x31\0", 4), named), "not CSV text in UTF-8");
  EXPECT_REFUSED(read("x\n1\n\"\"\n2\n", single), "row 3, column 1 ('arg0'): the cell is empty");
}

TEST_F(Csv, NeverTakesATypoForAHeader) {
  for (const char *typo : {"1O", "l2", "12abc", "3.5", "0xZZ", "$12", "12 kg", "N/A", "#DIV/0!"})
    EXPECT_REFUSED(read(fmt::format("{}\n5\n", typo), single), "row 1, column 1");
  EXPECT_REFUSED(read("x\nfive\n5\n", single), "row 2, column 1");
  EXPECT_REFUSED(read("abc,2\n1,2\n", unnamed), "row 1, column 1");
  EXPECT_REFUSED(read("1.5,2.5\n1,2\n", unnamed), "row 1, column 1");
}

TEST_F(Csv, KeepsTheRangeOfEveryWidth) {
  for (unsigned width = 1; width <= maxColumnWidth; ++width) {
    const Headings plain{{"x", true, width, false}}, withSign{{"x", true, width, true}};
    const std::uint64_t half = std::uint64_t{1} << (width - 1), top = half - 1 + half;
    const std::string extremes = fmt::format("x\n-{}\n{}\n-1\n", half, half - 1);
    const ClearColumns patterns{{half, half - 1, top}};
    EXPECT_EQ(read(extremes, withSign), patterns);
    EXPECT_EQ(print(patterns, withSign), extremes);
    EXPECT_EQ(read(print(patterns, plain), plain), patterns);
    EXPECT_REFUSED(read(fmt::format("{}", half), withSign), "out of range");
    EXPECT_REFUSED(read(fmt::format("-{}", half + 1), plain), "out of range");
  }
}

TEST_F(Csv, StreamsInChunks) {
  const Headings wide{{"a", true, 64, false}, {"b", true, 64, true}};
  std::mt19937_64 random(1);
  ClearColumns columns(2, std::vector<std::uint64_t>(2 * chunkRows + 1));
  for (auto &column : columns)
    std::ranges::generate(column, std::ref(random));
  EXPECT_EQ(read(print(columns, wide), wide), columns);
  EXPECT_THAT(chunkSizes, ElementsAre(chunkRows, chunkRows, 1));
}

TEST_F(Csv, NamesStayTextAndReadBack) {
  Headings odd;
  for (const char *name : {"=SUM(A1)", "+1", "-x", "@a", "2024", "'q", "a,\"b\"", "x;=1", "x[0]"})
    odd.push_back({name, true, 8, false});
  const ClearColumns ones(odd.size(), {1});
  const std::string text = print(ones, odd);
  EXPECT_EQ(text, "'=SUM(A1),'+1,'-x,'@a,'2024,''q,\"a,\"\"b\"\"\",\"x;=1\",x[0]\n"
                  "1,1,1,1,1,1,1,1,1\n");
  EXPECT_EQ(read(text, odd), ones);
}

} // namespace
} // namespace luthier
