// RUN: luthier-opt %s --assign-scheme=scheme=model-2 --lut-compose | FileCheck %s

!bit = !lut.digit<0, 1>
!digit = !lut.digit<0, 3>

// CHECK-LABEL: @lookup_of_a_lookup
// CHECK-NEXT: %0 = lut.lookup(%arg0) [1, 0, 0, 1]
// CHECK-NEXT: return %0
func.func @lookup_of_a_lookup(%x: !digit) -> !bit {
  %0 = lut.lookup(%x) [2, 0, 3, 1] : (!digit) -> !digit
  %1 = lut.lookup(%0) [0, 1, 1, 0] : (!digit) -> !bit
  return %1 : !bit
}

// CHECK-LABEL: @through_a_sum_with_the_input
// CHECK-NEXT: %0 = lut.lookup(%arg0) [3, 2, 3, 2]
// CHECK-NEXT: return %0
func.func @through_a_sum_with_the_input(%x: !digit) -> !digit {
  %high = lut.lookup(%x) [0, 0, 1, 1] : (!digit) -> !bit
  %low = lut.sum(%x, %high) [1, -2] + 0 : (!digit, !bit) -> !bit
  %0 = lut.lookup(%low) [3, 2] : (!bit) -> !digit
  return %0 : !digit
}

// CHECK-LABEL: @the_padding_bit_allows_no_periodic_table
// CHECK: %[[LOW:.*]] = lut.sum
// CHECK-NEXT: lut.lookup(%[[LOW]])
func.func @the_padding_bit_allows_no_periodic_table(%x: !lut.digit<0, 7>) -> !bit {
  %carry = lut.lookup(%x) [0, 0, 0, 0, 1, 1, 1, 1] : (!lut.digit<0, 7>) -> !bit
  %low = lut.sum(%x, %carry) [1, -4] + 0 : (!lut.digit<0, 7>, !bit) -> !digit
  %0 = lut.lookup(%low) [0, 1, 0, 1] : (!digit) -> !bit
  return %0 : !bit
}
