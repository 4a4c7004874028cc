// The first steps of AES on two bytes: add the key, and apply the S-box.
// Instructions work on each element of a tensor, and each element has its own CSV column.
func.func @main(%state: tensor<2x!enc.int<8>> {enc.name = "state"},
                %key: tensor<2x!enc.int<8>> {enc.name = "key"})
    -> (tensor<2x!enc.int<8>> {enc.name = "byte"}) {
  %mixed = enc.xor %state, %key : tensor<2x!enc.int<8>>
  %substituted = enc.sbox %mixed : tensor<2x!enc.int<8>>
  return %substituted : tensor<2x!enc.int<8>>
}
