// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --lut-linearize | FileCheck %s

!bit = !lut.digit<0, 1>
!digit = !lut.digit<0, 3>

// CHECK-LABEL: @affine
// CHECK-NEXT: %0 = lut.sum(%arg0) [-1] + 3
// CHECK-NEXT: return %0
func.func @affine(%x: !digit) -> !digit {
  %0 = lut.lookup(%x) [3, 2, 1, 0] : (!digit) -> !digit
  return %0 : !digit
}

// CHECK-LABEL: @unpacking
// CHECK-NEXT: %0 = lut.sum(%arg1) [1] + 0
// CHECK-NEXT: return %0
func.func @unpacking(%a: !bit, %b: !bit) -> !bit {
  %packed = lut.sum(%a, %b) [1, 2] + 0 : (!bit, !bit) -> !digit
  %0 = lut.lookup(%packed) [0, 0, 1, 1] : (!digit) -> !bit
  return %0 : !bit
}

// CHECK-LABEL: @too_steep_to_be_quiet
// CHECK-NEXT: lut.lookup
func.func @too_steep_to_be_quiet(%a: !bit) -> !lut.digit<0, 15> {
  %0 = lut.lookup(%a) [0, 15] : (!bit) -> !lut.digit<0, 15>
  return %0 : !lut.digit<0, 15>
}
