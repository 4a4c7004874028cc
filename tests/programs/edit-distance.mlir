// The Levenshtein distance between two strands of four bases, given one after the other.
func.func @program(%bases: tensor<8xi2> {secret.secret}) -> tensor<1xi8> {
  %one = arith.constant 1 : i8
  %table = memref.alloca() : memref<5x5xi8>
  affine.for %i = 0 to 5 {
    %length = arith.index_cast %i : index to i8
    affine.store %length, %table[%i, 0] : memref<5x5xi8>
    affine.store %length, %table[0, %i] : memref<5x5xi8>
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %k = affine.apply affine_map<(d) -> (d + 4)>(%j)
      %first = tensor.extract %bases[%i] : tensor<8xi2>
      %second = tensor.extract %bases[%k] : tensor<8xi2>
      %differs = arith.cmpi ne, %first, %second : i2
      %cost = arith.extui %differs : i1 to i8
      %diagonal = affine.load %table[%i, %j] : memref<5x5xi8>
      %above = affine.load %table[%i, %j + 1] : memref<5x5xi8>
      %left = affine.load %table[%i + 1, %j] : memref<5x5xi8>
      %replaced = arith.addi %diagonal, %cost : i8
      %nearer = arith.minui %above, %left : i8
      %skipped = arith.addi %nearer, %one : i8
      %best = arith.minui %replaced, %skipped : i8
      affine.store %best, %table[%i + 1, %j + 1] : memref<5x5xi8>
    }
  }
  %distance = affine.load %table[4, 4] : memref<5x5xi8>
  %result = tensor.from_elements %distance : tensor<1xi8>
  return %result : tensor<1xi8>
}
