// Data and keys outlive programs. This one finds "total" among the encrypted results of
// 01-total.mlir and "price" among its encrypted inputs; README.md has the commands.
func.func @main(%total: !enc.int<8> {enc.name = "total"},
                %price: !enc.int<8> {enc.name = "price"})
    -> (!enc.int<8> {enc.name = "charged"}, !enc.int<1> {enc.name = "ships_free"}) {
  %cap = enc.constant 100 : !enc.int<8>
  %capped = enc.minu %total, %cap : !enc.int<8>
  %charged = enc.maxu %capped, %price : !enc.int<8>
  %ships_free = enc.cmp eq, %charged, %price : !enc.int<8>
  return %charged, %ships_free : !enc.int<8>, !enc.int<1>
}
