// RUN: luthier-opt %s --split-input-file --verify-diagnostics --lut-to-boot

// expected-error @below {{has no scheme; run assign-scheme first}}
func.func @f() {
  return
}

// -----

// expected-error @below {{there is no scheme named "absent"}}
func.func @f() attributes {lut.scheme = "absent"} {
  return
}

// -----

// expected-error @below {{run enc-to-lut first}}
func.func @f(%a: !enc.int<1>) attributes {lut.scheme = "model-2"} {
  return
}

// -----

func.func @f(%a: !lut.digit<0, 5>) attributes {lut.scheme = "model-2"} {
  // expected-error @below {{cannot run under the scheme model-2}}
  %0 = lut.lookup(%a) [0, 1, 0, 1, 0, 1] : (!lut.digit<0, 5>) -> !lut.digit<0, 1>
  return
}

// -----

func.func @f(%a: !lut.digit<0, 1>) attributes {lut.scheme = "model-2"} {
  // expected-error @below {{run lut-schedule first}}
  %0 = lut.lookup(%a) [1, 0] : (!lut.digit<0, 1>) -> !lut.digit<0, 1>
  return
}
