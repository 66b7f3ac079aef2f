// Takes the softmax of the rows 0, 1, ..., 199 and 0, 2, ..., 398. Prints the last three of each, in thousandths.
// prints: ( 86, 233, 632 )
// prints: ( 16, 117, 865 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c128 = arith.constant 128 : index
  %c197 = arith.constant 197 : index
  %c200 = arith.constant 200 : index
  %in = gpu.alloc host_shared (%c2, %c200) : memref<?x?xf32>
  %out = gpu.alloc host_shared (%c2, %c200) : memref<?x?xf32>
  affine.for %j = 0 to 200 {
    %n = arith.index_cast %j : index to i32
    %x = arith.sitofp %n : i32 to f32
    %twice = arith.addf %x, %x : f32
    memref.store %x, %in[%c0, %j] : memref<?x?xf32>
    memref.store %twice, %in[%c1, %j] : memref<?x?xf32>
  }
  gpu.launch_func @softmax::@softmax blocks in (%c2, %c1, %c1) threads in (%c128, %c1, %c1)
      args(%in : memref<?x?xf32>, %out : memref<?x?xf32>)
  %first = vector.load %out[%c0, %c197] : memref<?x?xf32>, vector<3xf32>
  %scale = arith.constant dense<1000.0> : vector<3xf32>
  %first_scaled = arith.mulf %first, %scale : vector<3xf32>
  %first_rounded = math.roundeven %first_scaled : vector<3xf32>
  vector.print %first_rounded : vector<3xf32>
  %second = vector.load %out[%c1, %c197] : memref<?x?xf32>, vector<3xf32>
  %second_scaled = arith.mulf %second, %scale : vector<3xf32>
  %second_rounded = math.roundeven %second_scaled : vector<3xf32>
  vector.print %second_rounded : vector<3xf32>
  gpu.dealloc %in : memref<?x?xf32>
  gpu.dealloc %out : memref<?x?xf32>
  return
}
