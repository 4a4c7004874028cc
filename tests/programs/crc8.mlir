// CRC-8 with the polynomial 0x07, a bit at a time.
func.func private @step(%crc: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %shifted = arith.shli %crc, %one : i8
  %overflows = arith.cmpi slt, %crc, %zero : i8
  %next = scf.if %overflows -> i8 {
    %polynomial = arith.constant 7 : i8
    %reduced = arith.xori %shifted, %polynomial : i8
    scf.yield %reduced : i8
  } else {
    scf.yield %shifted : i8
  }
  return %next : i8
}

func.func @program(%message: tensor<8xi8> {secret.secret}) -> tensor<1xi8> {
  %zero = arith.constant 0 : i8
  %crc = affine.for %i = 0 to 8 iter_args(%sum = %zero) -> i8 {
    %byte = tensor.extract %message[%i] : tensor<8xi8>
    %mixed = arith.xori %sum, %byte : i8
    %divided = affine.for %bit = 0 to 8 iter_args(%rest = %mixed) -> i8 {
      %next = func.call @step(%rest) : (i8) -> i8
      affine.yield %next : i8
    }
    affine.yield %divided : i8
  }
  %result = tensor.from_elements %crc : tensor<1xi8>
  return %result : tensor<1xi8>
}
