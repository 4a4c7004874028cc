// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --enc-fuse-tables --canonicalize | FileCheck %s

!byte = !enc.int<8>
!word = !enc.int<32>

// CHECK-LABEL: @chain
// CHECK-NEXT: %0 = enc.add %arg0, %arg1
// CHECK-NEXT: %1 = enc.lut %0 [99, 125, 240, 2,
// CHECK-NEXT: return %1
func.func @chain(%a: !byte, %b: !byte) -> !byte {
  %x = enc.add %a, %b : !byte
  %0 = enc.mul %x, %x : !byte
  %1 = enc.sbox %0 : !byte
  %2 = enc.xor %1, %x : !byte
  return %2 : !byte
}

// Two rotations add a constant, and a table of a byte would take three.
// CHECK-LABEL: @cheaper_as_it_is
// CHECK-NOT: enc.lut
// CHECK: enc.add
func.func @cheaper_as_it_is(%x: !byte) -> !byte {
  %k = enc.constant 27 : !byte
  %0 = enc.add %x, %k : !byte
  return %0 : !byte
}

// CHECK-LABEL: @a_table_for_each_value_used_outside
// CHECK-NEXT: %0 = enc.lut %arg0 [99, 124,
// CHECK-NEXT: %1 = enc.lut %arg0 [251, 16,
// CHECK-NEXT: return %0, %1
func.func @a_table_for_each_value_used_outside(%x: !byte) -> (!byte, !byte) {
  %0 = enc.sbox %x : !byte
  %1 = enc.sbox %0 : !byte
  return %0, %1 : !byte, !byte
}

// Only two bits of each word are live.
// CHECK-LABEL: @several_wide_inputs
// CHECK: enc.lut %{{.*}}, %{{.*}} [{{.*}}] : !enc.int<2>, !enc.int<2> -> !enc.int<32>
// CHECK-NOT: enc.mul
func.func @several_wide_inputs(%a: !word, %b: !word) -> !word {
  %mask = enc.constant 48 : !word
  %x = enc.and %a, %mask : !word
  %y = enc.and %b, %mask : !word
  %0 = enc.mul %x, %y : !word
  %1 = enc.xor %0, %x : !word
  %2 = enc.mul %1, %y : !word
  %3 = enc.maxu %2, %0 : !word
  return %3 : !word
}
