// RUN: luthier-opt %s | luthier-opt | FileCheck %s

!bit = !lut.digit<0, 1>
!trit = !lut.digit<-1, 1>

func.func @f(%a: !bit, %b: !bit) -> !trit {
  // CHECK: %0 = lut.sum(%arg0, %arg1) [1, 1] + -1 : (!lut.digit<0, 1>, !lut.digit<0, 1>) -> !lut.digit<-1, 1>
  %0 = lut.sum(%a, %b) [1, 1] + -1 : (!bit, !bit) -> !trit
  // CHECK: %1:2 = lut.lookup(%0) [1, 0, 1], [1, 0, -1]
  %1:2 = lut.lookup(%0) [1, 0, 1], [1, 0, -1] : (!trit) -> (!bit, !trit)
  // CHECK: %2 = lut.select %1#0 [%arg0, %1#1]
  %2 = lut.select %1#0 [%a, %1#1] : (!bit, !bit, !trit) -> !trit
  return %2 : !trit
}
