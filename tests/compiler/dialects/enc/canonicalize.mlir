// RUN: luthier-opt %s --canonicalize | FileCheck %s

!byte = !enc.int<8>

// CHECK-LABEL: @constants
// CHECK-NEXT: %[[K:.*]] = enc.constant 237
// CHECK-NEXT: return %[[K]]
func.func @constants() -> !byte {
  %a = enc.constant -1 : !byte
  %b = enc.constant 84 : !byte
  %0 = enc.add %a, %b : !byte
  %1 = enc.sbox %0 : !byte
  return %1 : !byte
}

// CHECK-LABEL: @tensor_constants
// CHECK-NEXT: enc.constant [1, 0] : tensor<2x!enc.int<1>>
func.func @tensor_constants() -> tensor<2x!enc.int<1>> {
  %a = enc.constant [-1, 5] : tensor<2x!byte>
  %b = enc.constant 2 : tensor<2x!byte>
  %0 = enc.cmp slt, %a, %b : tensor<2x!byte>
  return %0 : tensor<2x!enc.int<1>>
}

// CHECK-LABEL: @identities
// CHECK-NEXT: return %arg0
func.func @identities(%x: !byte, %c: !enc.int<1>) -> !byte {
  %zero = enc.constant 0 : !byte
  %one = enc.constant 1 : !byte
  %ones = enc.constant 255 : !byte
  %largest = enc.constant 127 : !byte
  %0 = enc.add %zero, %x : !byte
  %1 = enc.mul %0, %one : !byte
  %2 = enc.and %1, %ones : !byte
  %3 = enc.mins %2, %largest : !byte
  %4 = enc.maxu %3, %3 : !byte
  %5 = enc.not %4 : !byte
  %6 = enc.not %5 : !byte
  %7 = enc.select %c, %6, %x : !byte
  return %7 : !byte
}

// CHECK-LABEL: @known_results
// CHECK-DAG: %[[ZERO:.*]] = enc.constant 0 : !enc.int<8>
// CHECK-DAG: %[[ONES:.*]] = enc.constant -1 : !enc.int<8>
// CHECK-DAG: %[[TRUE:.*]] = enc.constant 1 : !enc.int<1>
// CHECK: return %[[ZERO]], %[[ONES]], %[[TRUE]]
func.func @known_results(%x: !byte) -> (!byte, !byte, !enc.int<1>) {
  %ones = enc.constant -1 : !byte
  %0 = enc.sub %x, %x : !byte
  %1 = enc.or %x, %ones : !byte
  %2 = enc.cmp ule, %x, %x : !byte
  return %0, %1, %2 : !byte, !byte, !enc.int<1>
}

// CHECK-LABEL: @casts_and_tables
// CHECK-NEXT: %[[WIDE:.*]] = enc.exts %arg0 : !enc.int<2> to !enc.int<8>
// CHECK-NEXT: return %[[WIDE]], %arg0
func.func @casts_and_tables(%x: !enc.int<2>) -> (!byte, !enc.int<2>) {
  %0 = enc.exts %x : !enc.int<2> to !enc.int<4>
  %1 = enc.exts %0 : !enc.int<4> to !byte
  %2 = enc.trunc %1 : !byte to !enc.int<2>
  %3 = enc.lut %2 [0, 1, -2, -1] : !enc.int<2> -> !enc.int<2>
  return %1, %3 : !byte, !enc.int<2>
}

// CHECK-LABEL: @subtracting_from_zero_stays
// CHECK: enc.sub
func.func @subtracting_from_zero_stays(%x: !byte) -> !byte {
  %zero = enc.constant 0 : !byte
  %0 = enc.sub %zero, %x : !byte
  return %0 : !byte
}
