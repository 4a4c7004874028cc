// RUN: luthier-opt %s --split-input-file --verify-diagnostics --assign-scheme=scheme=model-tight --lut-manage-noise | FileCheck %s

// The budget is 2.5. An argument has 0.08, and a lookup with one output 0.02.

!bit = !lut.digit<0, 1>
!trit = !lut.digit<0, 2>
!nibble = !lut.digit<0, 15>

// CHECK-LABEL: @a_coefficient_folds_into_its_table
// CHECK-NEXT: %0 = lut.lookup(%arg0) [0, 14, 0]
// CHECK-NEXT: %1 = lut.sum(%arg1, %0) [1, 1] + 0
func.func @a_coefficient_folds_into_its_table(%a: !trit, %b: !bit) -> !nibble {
  %0 = lut.lookup(%a) [0, 1, 0] : (!trit) -> !bit
  %1 = lut.sum(%b, %0) [1, 14] + 0 : (!bit, !bit) -> !nibble
  return %1 : !nibble
}

// CHECK-LABEL: @an_output_moves_to_its_own_rotation
// CHECK-NEXT: %0 = lut.lookup(%arg0) [0, 15, 0, 15, 15, 0, 0, 15, 0] :
// CHECK-NEXT: %1 = lut.lookup(%arg0) [0, 0, 0, 0, 1, 1, 1, 1, 1] :
// CHECK-NEXT: return %0, %1
func.func @an_output_moves_to_its_own_rotation(%a: !lut.digit<0, 8>) -> (!nibble, !bit) {
  %0:2 = lut.lookup(%a) [0, 15, 0, 15, 15, 0, 0, 15, 0], [0, 0, 0, 0, 1, 1, 1, 1, 1]
      : (!lut.digit<0, 8>) -> (!nibble, !bit)
  return %0#0, %0#1 : !nibble, !bit
}

// (4^2 + 3^2) * 0.08 fits.
// CHECK-LABEL: @independent_noise_adds
// CHECK-NOT: lut.lookup
// CHECK: return
func.func @independent_noise_adds(%a: !bit, %b: !bit) -> !nibble {
  %0 = lut.sum(%a, %b) [4, 3] + 0 : (!bit, !bit) -> !nibble
  return %0 : !nibble
}

// (4 + 3)^2 * 0.08 does not.
// CHECK-LABEL: @the_same_noise_adds_up_faster
// CHECK: lut.lookup(%arg0) [0, 7]
func.func @the_same_noise_adds_up_faster(%a: !bit) -> !nibble {
  %0 = lut.sum(%a, %a) [4, 3] + 0 : (!bit, !bit) -> !nibble
  return %0 : !nibble
}

// CHECK-LABEL: @a_selection_may_repeat_the_noise_of_a_choice
// CHECK: lut.select
// CHECK: lut.lookup
// CHECK: return
func.func @a_selection_may_repeat_the_noise_of_a_choice(%c: !bit, %a: !bit, %b: !bit) -> !nibble {
  %0 = lut.select %c [%a, %b] : (!bit, !bit, !bit) -> !bit
  %1 = lut.sum(%0, %a) [3, 3] + 0 : (!bit, !bit) -> !nibble
  return %1 : !nibble
}

// The two outputs' noise partly cancels, so moving either one alone makes the sum noisier.
// CHECK-LABEL: @noise_that_partly_cancels
// CHECK-COUNT-2: = lut.lookup(%arg0) [{{[0-9, ]*}}] :
// CHECK: return
func.func @noise_that_partly_cancels(%a: !nibble) -> !lut.digit<-15, 15> {
  %0:2 = lut.lookup(%a) [0, 15, 0, 15, 15, 0, 0, 15, 0, 15, 15, 0, 15, 0, 0, 15],
                        [0, 15, 0, 15, 15, 0, 0, 15, 0, 15, 15, 0, 15, 0, 14, 1]
      : (!nibble) -> (!nibble, !nibble)
  %1 = lut.sum(%0#0, %0#1) [1, -1] + 0 : (!nibble, !nibble) -> !lut.digit<-15, 15>
  return %1 : !lut.digit<-15, 15>
}

// -----

// A digit that spans the padding bit cannot be refreshed.
!wide = !lut.digit<0, 31>
func.func @incurable(%a: !wide) -> !wide {
  %0 = lut.sum(%a) [7] + 0 : (!wide) -> !wide
  // expected-error @below {{no refresh can bring within the budget}}
  return %0 : !wide
}
