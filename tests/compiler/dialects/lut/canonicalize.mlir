// RUN: luthier-opt %s --canonicalize | FileCheck %s

!bit = !lut.digit<0, 1>

// CHECK-LABEL: @copies
// CHECK-NEXT: return %arg0
func.func @copies(%a: !bit, %b: !bit) -> !bit {
  %0 = lut.sum(%a) [1] + 0 : (!bit) -> !bit
  %1 = lut.select %b [%0, %a] : (!bit, !bit, !bit) -> !bit
  return %1 : !bit
}

// CHECK-LABEL: @a_narrower_type_is_knowledge
// CHECK-NEXT: lut.sum
func.func @a_narrower_type_is_knowledge(%a: !lut.digit<0, 3>) -> !bit {
  %0 = lut.sum(%a) [1] + 0 : (!lut.digit<0, 3>) -> !bit
  return %0 : !bit
}
