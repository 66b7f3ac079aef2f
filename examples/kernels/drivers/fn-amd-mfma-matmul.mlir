// Adds the first 64x64 of the product to C = 1, with A[i][k] = (i + k) mod 11 and B[j][k] = (2j + k) mod 11.
// Prints the start of row 0 and the end of row 45.
// prints: ( 17766, 13242, 10742, 10211, 11682, 15221, 15251, 11739 )
// prints: ( 15293, 11793, 10251, 10700, 13217, 17802, 13290, 10802 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c45 = arith.constant 45 : index
  %c56 = arith.constant 56 : index
  %c64 = arith.constant 64 : index
  %A = gpu.alloc host_shared () : memref<1024x512xf16>
  %B = gpu.alloc host_shared () : memref<1024x512xf16>
  %C = gpu.alloc host_shared () : memref<1024x1024xf32>
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 512 {
      %A_index = affine.apply affine_map<(i, j) -> ((i + j) mod 11)>(%i, %j)
      %A_int = arith.index_cast %A_index : index to i32
      %A_value = arith.sitofp %A_int : i32 to f16
      memref.store %A_value, %A[%i, %j] : memref<1024x512xf16>
      %B_index = affine.apply affine_map<(i, j) -> ((i * 2 + j) mod 11)>(%i, %j)
      %B_int = arith.index_cast %B_index : index to i32
      %B_value = arith.sitofp %B_int : i32 to f16
      memref.store %B_value, %B[%i, %j] : memref<1024x512xf16>
    }
  }
  %one = arith.constant 1.0 : f32
  gpu.memset %C, %one : memref<1024x1024xf32>, f32
  gpu.launch_func @mfma_matmul::@matmul blocks in (%c2, %c2, %c1) threads in (%c64, %c1, %c1)
      args(%A : memref<1024x512xf16>, %B : memref<1024x512xf16>, %C : memref<1024x1024xf32>)
  %start = vector.load %C[%c0, %c0] : memref<1024x1024xf32>, vector<8xf32>
  vector.print %start : vector<8xf32>
  %end = vector.load %C[%c45, %c56] : memref<1024x1024xf32>, vector<8xf32>
  vector.print %end : vector<8xf32>
  gpu.dealloc %A : memref<1024x512xf16>
  gpu.dealloc %B : memref<1024x512xf16>
  gpu.dealloc %C : memref<1024x1024xf32>
  return
}
