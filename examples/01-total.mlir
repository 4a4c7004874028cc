// A program describes one record, and Luthier runs it on every row.
// Names tie arguments to the columns of a CSV file. Integers wrap: 250 + 10 gives 4.
func.func @main(%price: !enc.int<8> {enc.name = "price"},
                %shipping: !enc.int<8> {enc.name = "shipping"})
    -> (!enc.int<8> {enc.name = "total"}) {
  %total = enc.add %price, %shipping : !enc.int<8>
  return %total : !enc.int<8>
}
