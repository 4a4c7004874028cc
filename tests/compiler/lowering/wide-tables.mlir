// RUN: luthier-opt %s --enc-to-plan=scheme=model-4 | FileCheck %s --check-prefix=SELECT --implicit-check-not=lut.lookup --implicit-check-not=lut.select
// RUN: luthier-opt %s --enc-to-plan=scheme=model-wide | FileCheck %s --check-prefix=WIDE --implicit-check-not=lut.lookup --implicit-check-not=lut.select

// SELECT: %[[LOW:.*]] = lut.sum(%arg0, %arg1) [1, 4]
// SELECT: %{{.*}}:32 = lut.lookup(%[[LOW]]) {{.*}}lut.stage = 0
// SELECT-COUNT-2: lut.select {{.*}}lut.stage = 1

// WIDE: %{{.*}}:2 = lut.lookup(%{{[0-9]+}}, %{{[0-9]+}})
func.func @main(%x: !enc.int<8>) -> !enc.int<8> {
  %0 = enc.sbox %x : !enc.int<8>
  return %0 : !enc.int<8>
}
