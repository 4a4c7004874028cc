// RUN: luthier-opt %s --enc-select-entry | FileCheck %s --check-prefix=SOLE --implicit-check-not=func.func
// RUN: luthier-opt %s --enc-select-entry=entry=hidden | FileCheck %s --check-prefix=NAMED --implicit-check-not=func.func
// RUN: not luthier-opt %s --enc-select-entry=entry=absent 2>&1 | FileCheck %s --check-prefix=ABSENT

// SOLE: func.func @main(%arg0: !enc.int<1>)
func.func @visible(%a: !enc.int<1>) -> !enc.int<1> {
  return %a : !enc.int<1>
}

// NAMED: func.func @main(%arg0: !enc.int<2>)
func.func private @hidden(%a: !enc.int<2>) -> !enc.int<2> {
  return %a : !enc.int<2>
}

// ABSENT: error: there is no function named @absent
