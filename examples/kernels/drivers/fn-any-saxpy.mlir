// Runs one kernel, then the other, with a = 2, x[i] = i and y[i] = 100 at first. Prints the ten values of y after each.
// prints: ( 100, 102, 104, 106, 108, 110, 112, 114, 116, 118 )
// prints: ( 100, 104, 108, 112, 116, 120, 124, 128, 132, 136 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c10 = arith.constant 10 : index
  %x = gpu.alloc host_shared (%c10) : memref<?xf32>
  %x_values = arith.constant dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]> : vector<10xf32>
  vector.store %x_values, %x[%c0] : memref<?xf32>, vector<10xf32>
  %y = gpu.alloc host_shared (%c10) : memref<?xf32>
  %y_values = arith.constant dense<[100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0]> : vector<10xf32>
  vector.store %y_values, %y[%c0] : memref<?xf32>, vector<10xf32>
  %a = arith.constant 2.0 : f32
  gpu.launch_func @saxpy::@saxpy blocks in (%c2, %c1, %c1) threads in (%c2, %c1, %c1)
      args(%a : f32, %x : memref<?xf32>, %y : memref<?xf32>)
  %once = vector.load %y[%c0] : memref<?xf32>, vector<10xf32>
  vector.print %once : vector<10xf32>
  gpu.launch_func @saxpy::@saxpy4 blocks in (%c2, %c1, %c1) threads in (%c2, %c1, %c1)
      args(%a : f32, %x : memref<?xf32>, %y : memref<?xf32>)
  %twice = vector.load %y[%c0] : memref<?xf32>, vector<10xf32>
  vector.print %twice : vector<10xf32>
  gpu.dealloc %x : memref<?xf32>
  gpu.dealloc %y : memref<?xf32>
  return
}
