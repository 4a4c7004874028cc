// Walks a tree of depth 3 that is stored as arrays, so every index after the first is secret.
memref.global "private" constant @features : memref<7xi8> = dense<[0, 1, 2, 3, 2, 1, 3]>
memref.global "private" constant @thresholds : memref<7xi8> = dense<[120, 64, 200, 30, 90, 150, 77]>
memref.global "private" constant @classes : memref<8xi8> = dense<[0, 2, 1, 1, 3, 0, 2, 3]>

func.func @program(%x: tensor<4xi8> {secret.secret}) -> tensor<1xi8> {
  %features = memref.get_global @features : memref<7xi8>
  %thresholds = memref.get_global @thresholds : memref<7xi8>
  %classes = memref.get_global @classes : memref<8xi8>
  %root = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %inner = arith.constant 7 : i8
  %last = affine.for %level = 0 to 3 iter_args(%node = %root) -> i8 {
    %at = arith.index_castui %node : i8 to index
    %feature = memref.load %features[%at] : memref<7xi8>
    %threshold = memref.load %thresholds[%at] : memref<7xi8>
    %column = arith.index_castui %feature : i8 to index
    %value = tensor.extract %x[%column] : tensor<4xi8>
    %goesRight = arith.cmpi uge, %value, %threshold : i8
    %side = arith.extui %goesRight : i1 to i8
    %twice = arith.addi %node, %node : i8
    %left = arith.addi %twice, %one : i8
    %child = arith.addi %left, %side : i8
    affine.yield %child : i8
  }
  %leaf = arith.subi %last, %inner : i8
  %at = arith.index_cast %leaf : i8 to index
  %class = memref.load %classes[%at] : memref<8xi8>
  %result = tensor.from_elements %class : tensor<1xi8>
  return %result : tensor<1xi8>
}
