// A Gaussian blur of a 3x3 tile, padded with black.
func.func @program(%pixels: tensor<9xi8> {secret.secret}) -> tensor<9xi8> {
  %black = arith.constant 0 : i16
  %kernel = arith.constant dense<[[1, 2, 1], [2, 4, 2], [1, 2, 1]]> : tensor<3x3xi16>
  %blank = arith.constant dense<0> : tensor<3x3xi16>
  %scale = arith.constant dense<4> : tensor<9xi16>
  %wide = arith.extui %pixels : tensor<9xi8> to tensor<9xi16>
  %tile = tensor.expand_shape %wide [[0, 1]] output_shape [3, 3] : tensor<9xi16> into tensor<3x3xi16>
  %padded = tensor.pad %tile low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %black : i16
  } : tensor<3x3xi16> to tensor<5x5xi16>
  %sums = linalg.conv_2d ins(%padded, %kernel : tensor<5x5xi16>, tensor<3x3xi16>) outs(%blank : tensor<3x3xi16>) -> tensor<3x3xi16>
  %flat = tensor.collapse_shape %sums [[0, 1]] : tensor<3x3xi16> into tensor<9xi16>
  %scaled = arith.shrui %flat, %scale : tensor<9xi16>
  %blurred = arith.trunci %scaled : tensor<9xi16> to tensor<9xi8>
  return %blurred : tensor<9xi8>
}
