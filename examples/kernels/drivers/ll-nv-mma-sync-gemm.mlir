// Multiplies A[i][k] = (i + k) mod 11 by B[j][k] = (2j + k) mod 11, both 32x48.
// Prints the start of row 0 and the end of row 29.
// prints: ( 1554, 1170, 962, 930, 1041, 1328, 1340, 1044 )
// prints: ( 1204, 1580, 1538, 1111, 970, 1082, 1370, 1834 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c24 = arith.constant 24 : index
  %c29 = arith.constant 29 : index
  %c32 = arith.constant 32 : index
  %A = gpu.alloc host_shared () : memref<32x48xf16>
  %B = gpu.alloc host_shared () : memref<32x48xf16>
  %C = gpu.alloc host_shared () : memref<32x32xf32>
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 48 {
      %A_index = affine.apply affine_map<(i, j) -> ((i + j) mod 11)>(%i, %j)
      %A_int = arith.index_cast %A_index : index to i32
      %A_value = arith.sitofp %A_int : i32 to f16
      memref.store %A_value, %A[%i, %j] : memref<32x48xf16>
      %B_index = affine.apply affine_map<(i, j) -> ((i * 2 + j) mod 11)>(%i, %j)
      %B_int = arith.index_cast %B_index : index to i32
      %B_value = arith.sitofp %B_int : i32 to f16
      memref.store %B_value, %B[%i, %j] : memref<32x48xf16>
    }
  }
  %N = arith.constant 32 : i32
  %K = arith.constant 48 : i32
  %A_address = memref.extract_aligned_pointer_as_index %A : memref<32x48xf16> -> index
  %A_bits = arith.index_cast %A_address : index to i64
  %A_pointer = llvm.inttoptr %A_bits : i64 to !llvm.ptr<1>
  %B_address = memref.extract_aligned_pointer_as_index %B : memref<32x48xf16> -> index
  %B_bits = arith.index_cast %B_address : index to i64
  %B_pointer = llvm.inttoptr %B_bits : i64 to !llvm.ptr<1>
  %C_address = memref.extract_aligned_pointer_as_index %C : memref<32x32xf32> -> index
  %C_bits = arith.index_cast %C_address : index to i64
  %C_pointer = llvm.inttoptr %C_bits : i64 to !llvm.ptr<1>
  gpu.launch_func @mma_gemm::@gemm blocks in (%c4, %c2, %c1) threads in (%c32, %c1, %c1)
      args(%A_pointer : !llvm.ptr<1>, %B_pointer : !llvm.ptr<1>, %C_pointer : !llvm.ptr<1>, %N : i32, %K : i32)
  %start = vector.load %C[%c0, %c0] : memref<32x32xf32>, vector<8xf32>
  vector.print %start : vector<8xf32>
  %end = vector.load %C[%c29, %c24] : memref<32x32xf32>, vector<8xf32>
  vector.print %end : vector<8xf32>
  gpu.dealloc %A : memref<32x48xf16>
  gpu.dealloc %B : memref<32x48xf16>
  gpu.dealloc %C : memref<32x32xf32>
  return
}
