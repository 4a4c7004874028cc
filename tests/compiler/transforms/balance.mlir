// RUN: luthier-opt %s --enc-balance | FileCheck %s

!byte = !enc.int<8>

// CHECK-LABEL: @chain
// CHECK-NEXT: %0 = enc.maxu %arg0, %arg1
// CHECK-NEXT: %1 = enc.maxu %arg2, %arg3
// CHECK-NEXT: %2 = enc.maxu %0, %1
// CHECK-NEXT: return %2
func.func @chain(%a: !byte, %b: !byte, %c: !byte, %d: !byte) -> !byte {
  %0 = enc.maxu %a, %b : !byte
  %1 = enc.maxu %0, %c : !byte
  %2 = enc.maxu %1, %d : !byte
  return %2 : !byte
}

// CHECK-LABEL: @a_late_operand_joins_last
// CHECK-NEXT: %0 = enc.mul %arg0, %arg0
// CHECK-NEXT: %1 = enc.or %arg1, %arg2
// CHECK-NEXT: %2 = enc.or %0, %1
func.func @a_late_operand_joins_last(%a: !byte, %b: !byte, %c: !byte) -> !byte {
  %0 = enc.mul %a, %a : !byte
  %1 = enc.or %0, %b : !byte
  %2 = enc.or %1, %c : !byte
  return %2 : !byte
}

// CHECK-LABEL: @a_link_that_is_used_twice_stays
// CHECK-NEXT: %0 = enc.minu %arg0, %arg1
// CHECK-NEXT: %1 = enc.minu %arg2, %0
// CHECK-NEXT: %2 = enc.minu %1, %arg3
func.func @a_link_that_is_used_twice_stays(%a: !byte, %b: !byte, %c: !byte, %d: !byte)
    -> (!byte, !byte) {
  %0 = enc.minu %a, %b : !byte
  %1 = enc.minu %c, %0 : !byte
  %2 = enc.minu %1, %d : !byte
  return %1, %2 : !byte, !byte
}
