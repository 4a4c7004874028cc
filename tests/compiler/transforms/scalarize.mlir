// RUN: luthier-opt %s --enc-scalarize | FileCheck %s

!pair = tensor<2x!enc.int<4>>

// CHECK-LABEL: @f(
// CHECK-SAME: %arg0: !enc.int<4> {enc.name = "x[0]", enc.signed}, %arg1: !enc.int<4> {enc.name = "x[1]", enc.signed})
// CHECK-SAME: -> (!enc.int<4>, !enc.int<4>)
// CHECK-NEXT: %0 = enc.constant 3 : !enc.int<4>
// CHECK-NEXT: %1 = enc.constant 15 : !enc.int<4>
// CHECK-NEXT: %2 = enc.mul %arg0, %0 : !enc.int<4>
// CHECK-NEXT: %3 = enc.mul %arg1, %1 : !enc.int<4>
// CHECK-NEXT: return %2, %3
func.func @f(%x: !pair {enc.name = "x", enc.signed}) -> !pair {
  %k = enc.constant [3, -1] : !pair
  %0 = enc.mul %x, %k : !pair
  return %0 : !pair
}
