// The softmax of each row, with static and with dynamic shapes. exp(1000) overflows, yet the second row is right.
// prints: ( ( 0.25, 0.25, 0.25, 0.25 ), ( 0.5, 0, 0.5, 0 ), ( 0.0320586, 0.0871443, 0.236883, 0.643914 ) )
// prints: ( ( 0.25, 0.25, 0.25, 0.25 ), ( 0.5, 0, 0.5, 0 ), ( 0.0320586, 0.0871443, 0.236883, 0.643914 ) )

func.func @softmax(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %empty = tensor.empty() : tensor<3x4xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<3x4xf32>) outs(%empty : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

func.func @any_softmax(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %x, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %x = arith.constant dense<[[7.0, 7.0, 7.0, 7.0], [1000.0, 0.0, 1000.0, -5.0], [1.0, 2.0, 3.0, 4.0]]> : tensor<3x4xf32>
  %fixed = call @softmax(%x) : (tensor<3x4xf32>) -> tensor<3x4xf32>
  %0 = vector.transfer_read %fixed[%c0, %c0], %pad : tensor<3x4xf32>, vector<3x4xf32>
  vector.print %0 : vector<3x4xf32>

  %any_x = tensor.cast %x : tensor<3x4xf32> to tensor<?x?xf32>
  %any = call @any_softmax(%any_x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = vector.transfer_read %any[%c0, %c0], %pad : tensor<?x?xf32>, vector<3x4xf32>
  vector.print %1 : vector<3x4xf32>
  return
}
