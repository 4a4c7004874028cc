// Adds up the orders of one region, and counts them. The server learns neither the orders, nor the
// region that was asked for, nor the answer.
func.func @main(%amount: !enc.int<8> {enc.name = "amount"},
                %region: !enc.int<2> {enc.name = "region"},
                %wanted: !enc.int<2> {enc.name = "wanted", enc.shared})
    -> (!enc.int<8> {enc.name = "revenue", enc.reduce = "sum"},
        !enc.int<1> {enc.name = "orders", enc.reduce = "sum"}) {
  %zero = enc.constant 0 : !enc.int<8>
  %matches = enc.cmp eq, %region, %wanted : !enc.int<2>
  %counted = enc.select %matches, %amount, %zero : !enc.int<8>
  return %counted, %matches : !enc.int<8>, !enc.int<1>
}
