// A 3x3 convolution that keeps the image's size by padding it, with static and with dynamic shapes. Its two filters are
// a box sum and the difference between the right and the left neighbour.
// prints: ( ( ( 12, 21, 16 ), ( 27, 45, 33 ), ( 24, 39, 28 ) ), ( ( 2, 2, -2 ), ( 5, 2, -5 ), ( 8, 2, -8 ) ) )
// prints: ( ( ( 12, 21, 16 ), ( 27, 45, 33 ), ( 24, 39, 28 ) ), ( ( 2, 2, -2 ), ( 5, 2, -5 ), ( 8, 2, -8 ) ) )
!filters = tensor<2x1x3x3xf32>

func.func @convolve(%image: tensor<1x1x3x3xf32>, %filters: !filters) -> tensor<1x2x3x3xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : tensor<1x1x3x3xf32> to tensor<1x1x5x5xf32>
  %empty = tensor.empty() : tensor<1x2x3x3xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %result = linalg.conv_2d_nchw_fchw ins(%padded, %filters : tensor<1x1x5x5xf32>, !filters)
      outs(%zeros : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  return %result : tensor<1x2x3x3xf32>
}

func.func @any_convolve(%image: tensor<?x1x?x?xf32>, %filters: !filters) -> tensor<?x2x?x?xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : tensor<?x1x?x?xf32> to tensor<?x1x?x?xf32>
  %images = tensor.dim %image, %c0 : tensor<?x1x?x?xf32>
  %height = tensor.dim %image, %c2 : tensor<?x1x?x?xf32>
  %width = tensor.dim %image, %c3 : tensor<?x1x?x?xf32>
  %empty = tensor.empty(%images, %height, %width) : tensor<?x2x?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x2x?x?xf32>) -> tensor<?x2x?x?xf32>
  %result = linalg.conv_2d_nchw_fchw ins(%padded, %filters : tensor<?x1x?x?xf32>, !filters)
      outs(%zeros : tensor<?x2x?x?xf32>) -> tensor<?x2x?x?xf32>
  return %result : tensor<?x2x?x?xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %image = arith.constant dense<[[[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]]]> : tensor<1x1x3x3xf32>
  %filters = arith.constant dense<[[[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]],
                                   [[[0.0, 0.0, 0.0], [-1.0, 0.0, 1.0], [0.0, 0.0, 0.0]]]]> : !filters
  %fixed = call @convolve(%image, %filters) : (tensor<1x1x3x3xf32>, !filters) -> tensor<1x2x3x3xf32>
  %0 = vector.transfer_read %fixed[%c0, %c0, %c0, %c0], %pad : tensor<1x2x3x3xf32>, vector<2x3x3xf32>
  vector.print %0 : vector<2x3x3xf32>

  %any_image = tensor.cast %image : tensor<1x1x3x3xf32> to tensor<?x1x?x?xf32>
  %any = call @any_convolve(%any_image, %filters) : (tensor<?x1x?x?xf32>, !filters) -> tensor<?x2x?x?xf32>
  %1 = vector.transfer_read %any[%c0, %c0, %c0, %c0], %pad : tensor<?x2x?x?xf32>, vector<2x3x3xf32>
  vector.print %1 : vector<2x3x3xf32>
  return
}
