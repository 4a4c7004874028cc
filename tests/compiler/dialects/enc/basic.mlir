// RUN: luthier-opt %s | luthier-opt | FileCheck %s
// RUN: luthier-opt %s --mlir-print-op-generic | luthier-opt | FileCheck %s

// CHECK-LABEL: @scalars(%arg0: !enc.int<8> {enc.name = "price", enc.signed}
func.func @scalars(%a: !enc.int<8> {enc.name = "price", enc.signed}) -> !enc.int<4> {
  // CHECK-NEXT: %0 = enc.constant -27 : !enc.int<8>
  %k = enc.constant -27 : !enc.int<8>
  // CHECK-NEXT: %1 = enc.add %arg0, %0 : !enc.int<8>
  %0 = enc.add %a, %k : !enc.int<8>
  // CHECK-NEXT: %2 = enc.cmp sge, %1, %0 : !enc.int<8>
  %c = enc.cmp sge, %0, %k : !enc.int<8>
  // CHECK-NEXT: %3 = enc.select %2, %0, %1 : !enc.int<8>
  %1 = enc.select %c, %k, %0 : !enc.int<8>
  // CHECK-NEXT: %4 = enc.sbox %3 : !enc.int<8>
  %2 = enc.sbox %1 : !enc.int<8>
  // CHECK-NEXT: %5 = enc.trunc %4 : !enc.int<8> to !enc.int<2>
  %3 = enc.trunc %2 : !enc.int<8> to !enc.int<2>
  // CHECK-NEXT: %6 = enc.lut %5 [9, 0, 15, -4] : !enc.int<2> -> !enc.int<4>
  %4 = enc.lut %3 [9, 0, 15, -4] : !enc.int<2> -> !enc.int<4>
  // CHECK-NEXT: %7 = enc.lut %2, %2 [0, 1, 2, 3] : !enc.int<1>, !enc.int<1> -> !enc.int<2>
  %5 = enc.lut %c, %c [0, 1, 2, 3] : (!enc.int<1>, !enc.int<1>) -> !enc.int<2>
  return %4 : !enc.int<4>
}

// CHECK-LABEL: @tensors
func.func @tensors(%a: tensor<2x2x!enc.int<3>>) -> tensor<2x2x!enc.int<1>> {
  // CHECK-NEXT: enc.constant [1, 2, 3, 4] : tensor<2x2x!enc.int<3>>
  %nested = enc.constant [[1, 2], [3, 4]] : tensor<2x2x!enc.int<3>>
  // CHECK-NEXT: enc.constant 5 : tensor<2x2x!enc.int<3>>
  %splat = enc.constant 5 : tensor<2x2x!enc.int<3>>
  // CHECK-NEXT: enc.cmp eq, %arg0, %0 : tensor<2x2x!enc.int<3>>
  %0 = enc.cmp eq, %a, %nested : tensor<2x2x!enc.int<3>>
  return %0 : tensor<2x2x!enc.int<1>>
}

// CHECK-LABEL: @wide
func.func @wide(%a: !enc.int<64> {enc.shared, enc.plain}) -> (i64 {enc.reduce = "max"}) {
  // CHECK: enc.constant -1 : !enc.int<64>
  %0 = enc.constant 18446744073709551615 : !enc.int<64>
  // CHECK: enc.row_index : !enc.int<64>
  %1 = enc.row_index : !enc.int<64>
  // CHECK: enc.rotl %{{.*}}, %{{.*}} : !enc.int<64>
  %2 = enc.rotl %a, %1 : !enc.int<64>
  // CHECK: enc.cast %{{.*}} : !enc.int<64> to i64
  %3 = enc.cast %2 : !enc.int<64> to i64
  return %3 : i64
}
