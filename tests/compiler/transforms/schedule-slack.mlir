// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --lut-schedule=rows=1024 | FileCheck %s --check-prefixes=CHECK,HALF
// RUN: luthier-opt %s --assign-scheme=scheme=model-4 --lut-schedule=rows=2048 | FileCheck %s --check-prefixes=CHECK,FULL

!bit = !lut.digit<0, 1>

// At 1024 rows a batch holds two lookups. The third would open another, so it takes the spare slots
// of the second stage.
// CHECK: lut.lookup(%arg0) {{.*}}lut.stage = 0
// HALF: lut.lookup(%arg1) {{.*}}lut.stage = 1
// FULL: lut.lookup(%arg1) {{.*}}lut.stage = 0
// CHECK: lut.lookup(%arg2) {{.*}}lut.stage = 0
// CHECK: lut.lookup(%2) {{.*}}lut.stage = 1
func.func @slack(%a: !bit, %b: !bit, %c: !bit) -> (!bit, !bit, !bit) {
  %0 = lut.lookup(%a) [1, 0] : (!bit) -> !bit
  %1 = lut.lookup(%b) [1, 0] : (!bit) -> !bit
  %2 = lut.lookup(%c) [1, 0] : (!bit) -> !bit
  %3 = lut.lookup(%2) [1, 0] : (!bit) -> !bit
  return %0, %1, %3 : !bit, !bit, !bit
}
