// Runs with alpha = 0.5, C = 3, A[i][k] = (i + k) mod 11 and B[k][j] = (k + 2j) mod 11; A and B are 1 from i, j = 32 on.
// Prints C[0][12..19] and C[21][28..35].
// prints: ( 3297.5, 2668, 2544.5, 2927, 3799, 3802, 2919.5, 2543 )
// prints: ( 3298.5, 2677, 2561.5, 2952, 641, 641, 641, 641 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %c21 = arith.constant 21 : index
  %c28 = arith.constant 28 : index
  %c32 = arith.constant 32 : index
  %A = gpu.alloc host_shared () : memref<512x256xf16>
  %B = gpu.alloc host_shared () : memref<256x512xf16>
  %C = gpu.alloc host_shared () : memref<512x512xf32>
  %one = arith.constant 1.0 : f16
  %three = arith.constant 3.0 : f32
  %alpha = arith.constant 0.5 : f32
  gpu.memset %A, %one : memref<512x256xf16>, f16
  gpu.memset %B, %one : memref<256x512xf16>, f16
  gpu.memset %C, %three : memref<512x512xf32>, f32
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 256 {
      %A_index = affine.apply affine_map<(i, j) -> ((i + j) mod 11)>(%i, %j)
      %A_int = arith.index_cast %A_index : index to i32
      %A_value = arith.sitofp %A_int : i32 to f16
      memref.store %A_value, %A[%i, %j] : memref<512x256xf16>
    }
  }
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to 32 {
      %B_index = affine.apply affine_map<(i, j) -> ((i + j * 2) mod 11)>(%i, %j)
      %B_int = arith.index_cast %B_index : index to i32
      %B_value = arith.sitofp %B_int : i32 to f16
      memref.store %B_value, %B[%i, %j] : memref<256x512xf16>
    }
  }
  %columns = arith.constant 16 : index
  %rows = arith.constant 32 : index
  gpu.launch_func @wmma_matmul::@matmul blocks in (%columns, %rows, %c1) threads in (%c32, %c1, %c1)
      args(%A : memref<512x256xf16>, %B : memref<256x512xf16>, %C : memref<512x512xf32>, %alpha : f32)
  %start = vector.load %C[%c0, %c12] : memref<512x512xf32>, vector<8xf32>
  vector.print %start : vector<8xf32>
  %middle = vector.load %C[%c21, %c28] : memref<512x512xf32>, vector<8xf32>
  vector.print %middle : vector<8xf32>
  gpu.dealloc %A : memref<512x256xf16>
  gpu.dealloc %B : memref<256x512xf16>
  gpu.dealloc %C : memref<512x512xf32>
  return
}
