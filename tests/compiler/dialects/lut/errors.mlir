// RUN: luthier-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{the lower first}}
func.func private @f(!lut.digit<3, 0>)

// -----

func.func @f(%a: !lut.digit<0, 1>) {
  // expected-error @below {{one coefficient for each input}}
  %0 = lut.sum(%a) [1, 2] + 0 : (!lut.digit<0, 1>) -> !lut.digit<0, 1>
  return
}

// -----

func.func @f(%a: !lut.digit<0, 1>) {
  // expected-error @below {{one table for each output}}
  %0 = lut.lookup(%a) [0, 1], [1, 0] : (!lut.digit<0, 1>) -> !lut.digit<0, 1>
  return
}

// -----

func.func @f(%a: !lut.digit<0, 1>) {
  // expected-error @below {{needs 2 entries}}
  %0 = lut.lookup(%a) [0, 1, 1] : (!lut.digit<0, 1>) -> !lut.digit<0, 1>
  return
}

// -----

func.func @f(%a: !lut.digit<0, 1>) {
  // expected-error @below {{has an entry outside}}
  %0 = lut.lookup(%a) [0, 2] : (!lut.digit<0, 1>) -> !lut.digit<0, 1>
  return
}

// -----

func.func @f(%a: !lut.digit<0, 1>) {
  // expected-error @below {{one choice for each value}}
  %0 = lut.select %a [%a] : (!lut.digit<0, 1>, !lut.digit<0, 1>) -> !lut.digit<0, 1>
  return
}

// -----

func.func @f(%a: !lut.digit<0, 1>) {
  // expected-error @below {{has a choice outside}}
  %0 = lut.select %a [%a, %a] : (!lut.digit<0, 1>, !lut.digit<0, 1>, !lut.digit<0, 1>) -> !lut.digit<1, 2>
  return
}
