// The magnitudes of a discrete Fourier transform, as complex maths on the device. The signal is 1 + 2 cos(2 pi t / 4).
// prints: ( 4, 4, 0, 4 )
!z = complex<f32>
#time = affine_map<(k, t) -> (t)>
#frequency = affine_map<(k, t) -> (k)>

func.func @spectrum(%signal: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant 0.0 : f32
  %turn = arith.constant -1.57079633 : f32
  %zeros = arith.constant dense<(0.0, 0.0)> : tensor<4x!z>
  %sums = linalg.generic {indexing_maps = [#time, #frequency], iterator_types = ["parallel", "reduction"]}
      ins(%signal : tensor<4xf32>) outs(%zeros : tensor<4x!z>) {
  ^bb0(%x: f32, %sum: !z):
    %k = linalg.index 0 : index
    %t = linalg.index 1 : index
    %steps = arith.muli %k, %t : index
    %whole = arith.index_cast %steps : index to i32
    %count = arith.sitofp %whole : i32 to f32
    %angle = arith.mulf %count, %turn : f32
    %exponent = complex.create %zero, %angle : !z
    %root = complex.exp %exponent : !z
    %sample = complex.create %x, %zero : !z
    %term = complex.mul %sample, %root : !z
    %next = complex.add %sum, %term : !z
    linalg.yield %next : !z
  } -> tensor<4x!z>
  %empty = tensor.empty() : tensor<4xf32>
  %magnitudes = linalg.map { complex.abs } ins(%sums : tensor<4x!z>) outs(%empty : tensor<4xf32>)
  %rounded = math.round %magnitudes : tensor<4xf32>
  return %rounded : tensor<4xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1.0 : f32
  %signal = arith.constant dense<[3.0, 1.0, -1.0, 1.0]> : tensor<4xf32>
  %result = call @spectrum(%signal) : (tensor<4xf32>) -> tensor<4xf32>
  %0 = vector.transfer_read %result[%c0], %pad : tensor<4xf32>, vector<4xf32>
  vector.print %0 : vector<4xf32>
  return
}
