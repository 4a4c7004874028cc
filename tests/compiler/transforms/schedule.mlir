// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --lut-schedule=rows=1 | FileCheck %s --check-prefixes=CHECK,FEW
// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --lut-schedule=rows=2048 | FileCheck %s --check-prefixes=CHECK,MANY

!bit = !lut.digit<0, 1>

// CHECK-LABEL: @dependencies
// CHECK: lut.lookup(%arg0) {{.*}}lut.stage = 0
// CHECK: lut.select {{.*}}lut.stage = 1
// CHECK: lut.lookup(%arg1) {{.*}}lut.stage = 0
func.func @dependencies(%a: !bit, %b: !bit) -> (!bit, !bit) {
  %0 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %1 = lut.sum(%0) [-1] + 1 : (!bit) -> !bit
  %2 = lut.select %1 [%a, %b] : (!bit, !bit, !bit) -> !bit
  %3 = lut.lookup(%b) [1, 0] : (!bit) -> !bit
  return %2, %3 : !bit, !bit
}

// Once a stage fills sixteen batches, a longer one would only hold more registers.
// CHECK-LABEL: @capacity
// CHECK-COUNT-16: lut.stage = 0
// FEW-NEXT: lut.stage = 0
// MANY-NEXT: lut.stage = 1
func.func @capacity(%a: !bit) {
  %0 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %1 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %2 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %3 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %4 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %5 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %6 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %7 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %8 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %9 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %10 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %11 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %12 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %13 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %14 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %15 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %16 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  return
}
