// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --lut-schedule --lut-to-boot | FileCheck %s

!bit = !lut.digit<0, 1>
!trit = !lut.digit<-1, 1>

// Registers are reused as soon as they are read for the last time, an unused argument's too.
// CHECK: boot.program @main scheme "model-4" keys ["model-key"] registers 3 inputs 3 outputs [0, 0]
// CHECK-NEXT: boot.combine {
// CHECK-NEXT:   boot.sum 1 = [0, 1] * [1, -1] + 0
// CHECK-NEXT: }
// CHECK-NEXT: boot.stage {
// CHECK-NEXT:   boot.lookup [1, 2] = [1] from [-1] size [3] in [array<i32: 1, 0, 1>, array<i32: 1, 0, 0>]
// CHECK-NEXT: }
// CHECK-NEXT: boot.stage {
// CHECK-NEXT:   boot.select 0 = 1 from 0 of [0, 2]
// CHECK-NEXT: }
func.func @main(%a: !bit, %b: !bit, %unused: !bit) -> (!bit, !bit) {
  %0 = lut.sum(%a, %b) [1, -1] + 0 : (!bit, !bit) -> !trit
  %1:2 = lut.lookup(%0) [1, 0, 1], [1, 0, 0] : (!trit) -> (!bit, !bit)
  %2 = lut.select %1#0 [%a, %1#1] : (!bit, !bit, !bit) -> !bit
  return %2, %2 : !bit, !bit
}
