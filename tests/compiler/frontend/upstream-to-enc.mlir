// RUN: luthier-opt %s --split-input-file --upstream-to-enc | FileCheck %s

// An unmarked argument is the server's. Results may be constants, inputs or repeats.
// CHECK-LABEL: @roles(%arg0: !enc.int<8>, %arg1: !enc.int<16> {enc.plain}, %arg2: !enc.int<64>)
// CHECK-NEXT: %[[K:.*]] = enc.constant 253 : !enc.int<8>
// CHECK-NEXT: return %arg0, %arg0, %[[K]]
func.func @roles(%a: i8 {secret.secret}, %b: i16, %c: index {enc.secret}) -> (i8, i8, i8) {
  %k = arith.constant -3 : i8
  %same = affine.for %i = 5 to 5 iter_args(%x = %a) -> i8 {
    affine.yield %k : i8
  }
  return %a, %same, %k : i8, i8, i8
}

// -----

// Only the element that a secret branch changes is selected.
// CHECK-LABEL: @branch
// CHECK: enc.select %arg1, %arg2
// CHECK-NOT: enc.select
// CHECK: tensor.from_elements
func.func @branch(%m: memref<100xi8> {enc.secret}, %c: i1 {enc.secret}, %v: i8 {enc.secret}) {
  scf.if %c {
    affine.store %v, %m[42] : memref<100xi8>
  }
  return
}

// -----

// Beyond the end, and at a negative index, a read gives zero.
// CHECK-LABEL: @lookup
// CHECK: %[[INSIDE:.*]] = enc.cmp ult, %arg0
// CHECK: %[[ENTRY:.*]] = enc.lut %{{.*}} [5, 6, 7, 0, 0, 0, 0, 0]
// CHECK: enc.select %[[INSIDE]], %[[ENTRY]]
func.func @lookup(%a: i4 {enc.secret}) -> i8 {
  %table = arith.constant dense<[5, 6, 7, 0, 0, 0, 0, 0, 9]> : tensor<9xi8>
  %i = arith.index_cast %a : i4 to index
  %0 = tensor.extract %table[%i] : tensor<9xi8>
  return %0 : i8
}

// -----

// Structure works around `enc` operations too.
// CHECK-LABEL: @mixed
// CHECK: enc.maxu %arg1
// CHECK: enc.maxu
// CHECK: %[[ROW:.*]] = enc.row_index : !enc.int<8>
// CHECK: enc.add %{{.*}}, %[[ROW]]
func.func @mixed(%t: tensor<2x!enc.int<8>>, %floor: i8) -> !enc.int<8> {
  %start = enc.cast %floor : i8 to !enc.int<8>
  %initial = tensor.from_elements %start : tensor<!enc.int<8>>
  %all = linalg.reduce ins(%t : tensor<2x!enc.int<8>>) outs(%initial : tensor<!enc.int<8>>) dimensions = [0]
    (%x: !enc.int<8>, %best: !enc.int<8>) {
      %0 = enc.maxu %best, %x : !enc.int<8>
      linalg.yield %0 : !enc.int<8>
    }
  %most = tensor.extract %all[] : tensor<!enc.int<8>>
  %row = enc.row_index : !enc.int<8>
  %sum = enc.add %most, %row : !enc.int<8>
  return %sum : !enc.int<8>
}

// -----

// Every kind of loop, on public values: 1 + 2 + 3 = 6, doubled until 48, plus 0 + 1 + 2.
// CHECK-LABEL: @loops
// CHECK-NEXT: enc.constant 51 : !enc.int<64>
func.func @loops(%unused: i1) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c40 = arith.constant 40 : index
  %six = scf.parallel (%i) = (%c1) to (%c4) step (%c1) init (%c0) -> index {
    scf.reduce(%i : index) {
    ^bb0(%x: index, %y: index):
      %0 = arith.addi %x, %y : index
      scf.reduce.return %0 : index
    }
  }
  %doubled = scf.while (%x = %six) : (index) -> index {
    %isSmall = arith.cmpi ult, %x, %c40 : index
    scf.condition(%isSmall) %x : index
  } do {
  ^bb0(%x: index):
    %0 = arith.addi %x, %x : index
    scf.yield %0 : index
  }
  %total = affine.parallel (%i) = (0) to (3) reduce ("addi") -> i8 {
    %0 = arith.index_cast %i : index to i8
    affine.yield %0 : i8
  }
  %three = arith.index_cast %total : i8 to index
  %chosen = scf.index_switch %six -> index
  case 2 { scf.yield %c0 : index }
  case 6 { scf.yield %three : index }
  default { scf.yield %c1 : index }
  %sum = arith.addi %doubled, %chosen : index
  return %sum : index
}

// -----

// A reversed copy is appended, so element 4 is 3, and 3 to that power is 27.
// CHECK-LABEL: @pieces
// CHECK-NEXT: enc.constant 27 : !enc.int<8>
func.func @pieces(%unused: i1) -> i8 {
  %x = arith.constant dense<[1, 2, 4, 3]> : tensor<4xi8>
  %blank = tensor.empty() : tensor<4xi8>
  %reversed = scf.forall (%i) in (4) shared_outs(%out = %blank) -> tensor<4xi8> {
    %j = affine.apply affine_map<(d) -> (3 - d)>(%i)
    %one = tensor.extract_slice %x[%j] [1] [1] : tensor<4xi8> to tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xi8> into tensor<4xi8>
    }
  }
  %both = tensor.concat dim(0) %x, %reversed : (tensor<4xi8>, tensor<4xi8>) -> tensor<8xi8>
  %c4 = arith.constant 4 : index
  %three = tensor.extract %both[%c4] : tensor<8xi8>
  %power = math.ipowi %three, %three : i8
  return %power : i8
}

// -----

// Views share their memory: element (1, 0) of the transposed corner is element (1, 2) of the whole.
// CHECK-LABEL: @views
// CHECK-NEXT: return %arg0
func.func @views(%a: i8 {enc.secret}) -> i8 {
  %whole = memref.alloc() : memref<3x3xi8>
  %corner = memref.subview %whole[1, 1] [2, 2] [1, 1] : memref<3x3xi8> to memref<2x2xi8, strided<[3, 1], offset: 4>>
  %turned = memref.transpose %corner (i, j) -> (j, i) : memref<2x2xi8, strided<[3, 1], offset: 4>> to memref<2x2xi8, strided<[1, 3], offset: 4>>
  affine.store %a, %turned[1, 0] : memref<2x2xi8, strided<[1, 3], offset: 4>>
  %flat = memref.collapse_shape %whole [[0, 1]] : memref<3x3xi8> into memref<9xi8>
  %copy = memref.alloca() : memref<9xi8>
  memref.copy %flat, %copy : memref<9xi8> to memref<9xi8>
  %0 = affine.load %copy[5] : memref<9xi8>
  return %0 : i8
}
