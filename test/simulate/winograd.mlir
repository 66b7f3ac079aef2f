// The three transforms together are a convolution.
// RUN: sed 's/return %%winograd/return %%direct/' %s | gpuir compare --inputs 3 %s - | FileCheck %s
// CHECK: The same results: 3 functions on 9 inputs

func.func @square(%image: tensor<1x6x4x1xf64>, %filter: tensor<1x3x3x1xf64>, %init: tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64> {
  %no_filter = tensor.empty() : tensor<4x4x1x1xf64>
  %no_tiles = tensor.empty() : tensor<4x4x2x1x1x1xf64>
  %g = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<1x3x3x1xf64>) outs(%no_filter : tensor<4x4x1x1xf64>) -> tensor<4x4x1x1xf64>
  %d = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x4x1xf64>) outs(%no_tiles : tensor<4x4x2x1x1x1xf64>) -> tensor<4x4x2x1x1x1xf64>
  %wide = linalg.broadcast ins(%g : tensor<4x4x1x1xf64>) outs(%no_tiles : tensor<4x4x2x1x1x1xf64>) dimensions = [2, 3]
  %product = arith.mulf %wide, %d : tensor<4x4x2x1x1x1xf64>
  %winograd = linalg.winograd_output_transform fmr(F_2_3) ins(%product : tensor<4x4x2x1x1x1xf64>) outs(%init : tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x6x4x1xf64>, tensor<1x3x3x1xf64>) outs(%init : tensor<1x4x2x1xf64>) -> tensor<1x4x2x1xf64>
  return %winograd : tensor<1x4x2x1xf64>
}

func.func @columns(%image: tensor<1x10x2x1xf64>, %filter: tensor<1x3x1x1xf64>, %init: tensor<1x8x2x1xf64>) -> tensor<1x8x2x1xf64> {
  %no_filter = tensor.empty() : tensor<6x1x1x1xf64>
  %no_tiles = tensor.empty() : tensor<6x1x2x2x1x1xf64>
  %g = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<1x3x1x1xf64>) outs(%no_filter : tensor<6x1x1x1xf64>) -> tensor<6x1x1x1xf64>
  %d = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<1x10x2x1xf64>) outs(%no_tiles : tensor<6x1x2x2x1x1xf64>) -> tensor<6x1x2x2x1x1xf64>
  %wide = linalg.broadcast ins(%g : tensor<6x1x1x1xf64>) outs(%no_tiles : tensor<6x1x2x2x1x1xf64>) dimensions = [2, 3]
  %product = arith.mulf %wide, %d : tensor<6x1x2x2x1x1xf64>
  %winograd = linalg.winograd_output_transform fmr(F_4_3) ins(%product : tensor<6x1x2x2x1x1xf64>) outs(%init : tensor<1x8x2x1xf64>) -> tensor<1x8x2x1xf64>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x10x2x1xf64>, tensor<1x3x1x1xf64>) outs(%init : tensor<1x8x2x1xf64>) -> tensor<1x8x2x1xf64>
  return %winograd : tensor<1x8x2x1xf64>
}

func.func @rows(%image: tensor<1x2x8x1xf64>, %filter: tensor<1x1x5x1xf64>, %init: tensor<1x2x4x1xf64>) -> tensor<1x2x4x1xf64> {
  %no_filter = tensor.empty() : tensor<1x6x1x1xf64>
  %no_tiles = tensor.empty() : tensor<1x6x2x2x1x1xf64>
  %g = linalg.winograd_filter_transform fmr(F_2_5) ins(%filter : tensor<1x1x5x1xf64>) outs(%no_filter : tensor<1x6x1x1xf64>) -> tensor<1x6x1x1xf64>
  %d = linalg.winograd_input_transform fmr(F_2_5) ins(%image : tensor<1x2x8x1xf64>) outs(%no_tiles : tensor<1x6x2x2x1x1xf64>) -> tensor<1x6x2x2x1x1xf64>
  %wide = linalg.broadcast ins(%g : tensor<1x6x1x1xf64>) outs(%no_tiles : tensor<1x6x2x2x1x1xf64>) dimensions = [2, 3]
  %product = arith.mulf %wide, %d : tensor<1x6x2x2x1x1xf64>
  %winograd = linalg.winograd_output_transform fmr(F_2_5) ins(%product : tensor<1x6x2x2x1x1xf64>) outs(%init : tensor<1x2x4x1xf64>) -> tensor<1x2x4x1xf64>
  %direct = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : tensor<1x2x8x1xf64>, tensor<1x1x5x1xf64>) outs(%init : tensor<1x2x4x1xf64>) -> tensor<1x2x4x1xf64>
  return %winograd : tensor<1x2x4x1xf64>
}
