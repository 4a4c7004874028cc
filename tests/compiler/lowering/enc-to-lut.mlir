// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --enc-to-lut | FileCheck %s

!nibble = !enc.int<4>
!byte = !enc.int<8>

// A carry uses the padding bit, and the remainder is a sum.
// CHECK-LABEL: @add(%arg0: !lut.digit<0, 3>,
// CHECK-SAME: -> (!lut.digit<0, 15> {lut.field = array<i32: 0, 0, 4>}, !lut.digit<0, 15> {lut.field = array<i32: 0, 4, 4>})
// CHECK-NEXT: %0 = lut.sum(%arg0, %arg1, %arg4, %arg5) [1, 4, 1, 4] + 0 {{.*}} -> !lut.digit<0, 30>
// CHECK-NEXT: %1 = lut.lookup(%0) {{.*}} -> !lut.digit<0, 1>
// CHECK-NEXT: %2 = lut.sum(%0, %1) [1, -16] + 0 {{.*}} -> !lut.digit<0, 15>
// CHECK-NEXT: %3 = lut.sum(%arg2, %arg3, %arg6, %arg7, %1) [1, 4, 1, 4, 1] + 0
// CHECK-NEXT: %4 = lut.lookup(%3)
// CHECK-NEXT: %5 = lut.sum(%3, %4) [1, -16] + 0
// CHECK-NEXT: return %2, %5
func.func @add(%a: !byte, %b: !byte) -> !byte {
  %0 = enc.add %a, %b : !byte
  return %0 : !byte
}

// CHECK-LABEL: @widened_operands_cannot_carry
// CHECK-NEXT: %0 = lut.sum(%arg0, %arg1, %arg2, %arg3) [1, 4, 1, 4] + 0 {{.*}} -> !lut.digit<0, 14>
// CHECK-NEXT: return %0
func.func @widened_operands_cannot_carry(%a: !enc.int<3>, %b: !enc.int<3>) -> !nibble {
  %0 = enc.extu %a : !enc.int<3> to !nibble
  %1 = enc.extu %b : !enc.int<3> to !nibble
  %2 = enc.add %0, %1 : !nibble
  return %2 : !nibble
}

// Only range analysis knows that a minimum is small: its digits are selected from large ones.
// CHECK-LABEL: @bounded_operands_cannot_carry
// CHECK: lut.select
// CHECK: lut.select
// CHECK-NOT: lut.lookup
// CHECK: lut.sum{{.*}} -> !lut.digit<0, 14>
// CHECK-NOT: lut.lookup
// CHECK: return
func.func @bounded_operands_cannot_carry(%a: !byte, %b: !byte) -> !byte {
  %seven = enc.constant 7 : !byte
  %0 = enc.minu %a, %seven : !byte
  %1 = enc.minu %b, %seven : !byte
  %2 = enc.add %0, %1 : !byte
  return %2 : !byte
}

// CHECK-LABEL: @bitwise
// CHECK-NEXT: %0 = lut.sum(%arg1, %arg0) [1, 4] + 0
// CHECK-NEXT: %1 = lut.lookup(%0) [0, 1, 2, 3, 1, 0, 3, 2, 2, 3, 0, 1, 3, 2, 1, 0]
// CHECK-NEXT: return %1
func.func @bitwise(%a: !enc.int<2>, %b: !enc.int<2>) -> !enc.int<2> {
  %0 = enc.xor %a, %b : !enc.int<2>
  return %0 : !enc.int<2>
}

// CHECK-LABEL: @constant_and_repeated_results
// CHECK-NEXT: %[[K:.*]] = lut.sum() [] + 13
// CHECK-NEXT: return %[[K]], %arg0, %arg0
func.func @constant_and_repeated_results(%a: !enc.int<2>, %unused: !byte)
    -> (!nibble, !enc.int<2>, !enc.int<2>) {
  %k = enc.constant -3 : !nibble
  return %k, %a, %a : !nibble, !enc.int<2>, !enc.int<2>
}
