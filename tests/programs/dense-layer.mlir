// An int8 dense layer with 32-bit sums, a bias, ReLU and rescaling.
func.func @program(%x: tensor<4xi8> {secret.secret}) -> tensor<2xi8> {
  %weights = arith.constant dense<[[12, -7, 33, 90], [-128, 5, 0, 61]]> : tensor<2x4xi8>
  %bias = arith.constant dense<[300, -41]> : tensor<2xi32>
  %floor = arith.constant dense<0> : tensor<2xi32>
  %ceiling = arith.constant dense<127> : tensor<2xi32>
  %scale = arith.constant dense<7> : tensor<2xi32>
  %sums = linalg.matvec ins(%weights, %x : tensor<2x4xi8>, tensor<4xi8>) outs(%bias : tensor<2xi32>) -> tensor<2xi32>
  %scaled = arith.shrsi %sums, %scale : tensor<2xi32>
  %positive = arith.maxsi %scaled, %floor : tensor<2xi32>
  %clamped = arith.minsi %positive, %ceiling : tensor<2xi32>
  %y = arith.trunci %clamped : tensor<2xi32> to tensor<2xi8>
  return %y : tensor<2xi8>
}
