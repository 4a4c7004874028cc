// RUN: luthier-opt %s --split-input-file --verify-diagnostics --upstream-to-enc --enc-select-entry

func.func @one(%a: !enc.int<8>) -> (!enc.int<8>) {
  return %a : !enc.int<8>
}
// expected-error @below {{several public functions and no @main}}
func.func @two(%a: !enc.int<8>) -> (!enc.int<8>) {
  return %a : !enc.int<8>
}

// -----

// expected-error @below {{@main has no body}}
func.func private @main(!enc.int<8>) -> !enc.int<8>

// -----

// expected-error @below {{static shape}}
func.func @main(%a: tensor<?x!enc.int<8>>) -> (tensor<?x!enc.int<8>>) {
  return %a : tensor<?x!enc.int<8>>
}

// -----

// expected-error @below {{1 to 65536 elements}}
func.func @main(%a: tensor<1000000000x!enc.int<8>>) -> (tensor<1000000000x!enc.int<8>>) {
  return %a : tensor<1000000000x!enc.int<8>>
}

// -----

// expected-error @below {{two argument columns are named 'x[0]'}}
func.func @main(%a: tensor<1x!enc.int<8>> {enc.name = "x"}, %b: !enc.int<8> {enc.name = "x[0]"}) -> (!enc.int<8>) {
  return %b : !enc.int<8>
}

// -----

// expected-error @below {{two result columns are named 'y'}}
func.func @main(%a: !enc.int<8>) -> (!enc.int<8> {enc.name = "y"}, !enc.int<8> {enc.name = "y"}) {
  return %a, %a : !enc.int<8>, !enc.int<8>
}

// -----

// expected-error @below {{at least one argument and one result}}
func.func @main(%a: !enc.int<8>) -> () {
  return
}

// -----

func.func @main(%a: tensor<65536x!enc.int<7>>) -> (tensor<65536x!enc.int<8>>) {
  %0 = enc.extu %a : tensor<65536x!enc.int<7>> to tensor<65536x!enc.int<8>>
  %1 = enc.add %0, %0 : tensor<65536x!enc.int<8>>
  %2 = enc.add %1, %0 : tensor<65536x!enc.int<8>>
  %3 = enc.add %2, %0 : tensor<65536x!enc.int<8>>
  %4 = enc.add %3, %0 : tensor<65536x!enc.int<8>>
  %5 = enc.add %4, %0 : tensor<65536x!enc.int<8>>
  // expected-error @below {{the program is too large}}
  return %5 : tensor<65536x!enc.int<8>>
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  // expected-error @below {{@main is recursive}}
  %0 = call @main(%a) : (i8) -> i8
  return %a : i8
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  %one = arith.constant 1 : i8
  // expected-error @below {{a loop's bound depends on an argument}}
  scf.for %i = %one to %a step %one : i8 {}
  return %a : i8
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  // expected-error @below {{this loop is too long to unroll}}
  affine.for %i = 0 to 1000000000 {}
  return %a : i8
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  // expected-error @below {{in place of floating point}}
  %0 = arith.sitofp %a : i8 to f32
  return %a : i8
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  // expected-error @below {{write integers of 1 to 64 bits}}
  %0 = arith.extui %a : i8 to i128
  return %a : i8
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  %t = tensor.splat %a : tensor<2xi8>
  %two = arith.constant 2 : index
  // expected-error @below {{index 2 is outside a dimension of size 2}}
  %0 = tensor.extract %t[%two] : tensor<2xi8>
  return %a : i8
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  // expected-error @below {{the 'secret' dialect cannot be compiled; it is internal to HEIR}}
  %0 = secret.conceal %a : i8 -> !secret.secret<i8>
  return %a : i8
}

// -----

func.func @main(%a: i8 {enc.secret}) -> i8 {
  // expected-error @below {{write branches and loops with 'scf'}}
  cf.br ^next
^next:
  return %a : i8
}

// -----

// expected-error @below {{in place of floating point}}
func.func @main(%a: i8, %b: f32) -> i8 {
  return %a : i8
}

// -----

// expected-error @below {{the 'lwe' dialect cannot be compiled}}
func.func @main(%a: i8, %b: !lwe.ciphertext) -> i8 {
  return %a : i8
}

// -----

// expected-error @below {{unknown attribute 'secret.secert'}}
func.func @main(%a: i8, %b: i8 {secret.secert}) -> i8 {
  return %a : i8
}

// -----

// expected-error @below {{both secret and plain}}
func.func @main(%a: i8, %b: i8 {enc.secret, enc.plain}) -> i8 {
  return %a : i8
}
