// Any function of a few bits is a table. This one gives each of eight zones a price adjustment.
// A table lists bit patterns, so -5 is 251; enc.signed prints the result with its sign.
func.func @main(%zone: !enc.int<3> {enc.name = "zone"})
    -> (!enc.int<8> {enc.name = "adjustment", enc.signed}) {
  %adjustment = enc.lut %zone [0, 251, 246, 3, 8, 15, 40, 99] : !enc.int<3> -> !enc.int<8>
  return %adjustment : !enc.int<8>
}
