// A dense layer, max(A x B + bias, 0), with static and with dynamic shapes. The sum and the maximum share a kernel.
// prints: ( ( 1, 0 ), ( 1, 10 ) )
// prints: ( ( 1, 0 ), ( 1, 10 ) )
#all = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

func.func @layer(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>, %bias: tensor<2xf32>) -> tensor<2x2xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %rows = linalg.broadcast ins(%bias : tensor<2xf32>) outs(%empty : tensor<2x2xf32>) dimensions = [0]
  %sum = arith.addf %product, %rows : tensor<2x2xf32>
  %result = arith.maximumf %sum, %zeros : tensor<2x2xf32>
  return %result : tensor<2x2xf32>
}

func.func @any_layer(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %bias: tensor<?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %b, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%m, %n) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  %product = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  %result = linalg.generic {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<?x?xf32>, tensor<?xf32>) outs(%empty : tensor<?x?xf32>) {
  ^bb0(%x: f32, %offset: f32, %unused: f32):
    %sum = arith.addf %x, %offset : f32
    %clipped = arith.maximumf %sum, %zero : f32
    linalg.yield %clipped : f32
  } -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %a = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %b = arith.constant dense<[[1.0, 2.0], [0.0, 1.0], [-1.0, 1.0]]> : tensor<3x2xf32>
  %bias = arith.constant dense<[3.0, -9.0]> : tensor<2xf32>
  %fixed = call @layer(%a, %b, %bias) : (tensor<2x3xf32>, tensor<3x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %0 = vector.transfer_read %fixed[%c0, %c0], %pad : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %0 : vector<2x2xf32>

  %any_a = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %any_b = tensor.cast %b : tensor<3x2xf32> to tensor<?x?xf32>
  %any_bias = tensor.cast %bias : tensor<2xf32> to tensor<?xf32>
  %any = call @any_layer(%any_a, %any_b, %any_bias) : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  %1 = vector.transfer_read %any[%c0, %c0], %pad : tensor<?x?xf32>, vector<2x2xf32>
  vector.print %1 : vector<2x2xf32>
  return
}
