// RUN: luthier-opt %s --split-input-file --verify-diagnostics --enc-select-entry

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

// expected-error @below {{plain integers, clear or marked secret, cannot be compiled}}
func.func @main(%a: i8) -> (i8) {
  return %a : i8
}

// -----

// expected-error @below {{is not supported yet}}
func.func @main(%a: tensor<4xi16> {secret.secret}) -> (tensor<4xi16>) {
  return %a : tensor<4xi16>
}

// -----

// expected-error @below {{is not an encrypted integer}}
func.func @main(%a: f32) -> (f32) {
  return %a : f32
}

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

func.func @main(%a: !enc.int<8>) -> (!enc.int<8>) {
  // expected-error @below {{'arith.constant' is not supported yet}}
  %0 = arith.constant 1 : i8
  return %a : !enc.int<8>
}

// -----

func.func @main(%a: !enc.int<8>) -> (!enc.int<8>) {
  // expected-error @below {{'func.call' is not supported yet}}
  %0 = call @main(%a) : (!enc.int<8>) -> !enc.int<8>
  return %0 : !enc.int<8>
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
