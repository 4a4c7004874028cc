// RUN: luthier-opt %s | luthier-opt | FileCheck %s

// CHECK: boot.program @main scheme "s" keys ["k"] registers 3 inputs 2 outputs [2, 0]
boot.program @main scheme "s" keys ["k"] registers 3 inputs 2 outputs [2, 0] {
  // CHECK-NEXT: boot.combine {
  boot.combine {
    // CHECK-NEXT: boot.sum 0 = [0, 1] * [1, -1] + 0
    boot.sum 0 = [0, 1] * [1, -1] + 0
  }
  // CHECK: boot.stage {
  boot.stage {
    // CHECK-NEXT: boot.lookup [0] = [0] from [-1] size [3] in [array<i32: 1, 0, 1>]
    boot.lookup [0] = [0] from [-1] size [3] in [array<i32: 1, 0, 1>]
    // CHECK-NEXT: boot.select 2 = 1 from 0 of [0, 1]
    boot.select 2 = 1 from 0 of [0, 1]
  }
}
