// Compares 1, 2, 3, 4 with two arrays that have one fault each, and prints the count of faults. 2.001 is close enough.
// prints: mismatch 0 at 2: got 3.500000, want 3.000000
// prints: element 3 is NaN
// prints: 2
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %want = gpu.alloc host_shared (%c4) : memref<?xf32>
  %want_values = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
  vector.store %want_values, %want[%c0] : memref<?xf32>, vector<4xf32>
  %wrong = gpu.alloc host_shared (%c4) : memref<?xf32>
  %wrong_values = arith.constant dense<[1.0, 2.001, 3.5, 4.0]> : vector<4xf32>
  vector.store %wrong_values, %wrong[%c0] : memref<?xf32>, vector<4xf32>
  %nan = gpu.alloc host_shared (%c4) : memref<?xf32>
  %nan_values = arith.constant dense<[1.0, 2.0, 3.0, 0x7FC00000]> : vector<4xf32>
  vector.store %nan_values, %nan[%c0] : memref<?xf32>, vector<4xf32>
  %errors = gpu.alloc host_shared () : memref<i32>
  %zero = arith.constant 0 : i32
  memref.store %zero, %errors[] : memref<i32>
  %rtol = arith.constant 1.0e-3 : f32
  %atol = arith.constant 1.0e-6 : f32
  gpu.launch_func @compare::@compare blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
      args(%wrong : memref<?xf32>, %want : memref<?xf32>, %errors : memref<i32>, %rtol : f32, %atol : f32)
  gpu.launch_func @compare::@compare blocks in (%c1, %c1, %c1) threads in (%c8, %c1, %c1)
      args(%nan : memref<?xf32>, %want : memref<?xf32>, %errors : memref<i32>, %rtol : f32, %atol : f32)
  %count = memref.load %errors[] : memref<i32>
  vector.print %count : i32
  gpu.dealloc %want : memref<?xf32>
  gpu.dealloc %wrong : memref<?xf32>
  gpu.dealloc %nan : memref<?xf32>
  gpu.dealloc %errors : memref<i32>
  return
}
