// Multiplies A[i][k] = i + k (18x19) by B[k][j] = k - 2j (19x20). Prints the start of the first row and the end of the last.
// prints: ( 2109, 1767, 1425, 1083, 741, 399 )
// prints: ( -8816, -9804, -10792, -11780, -12768, -13756 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c14 = arith.constant 14 : index
  %c16 = arith.constant 16 : index
  %c17 = arith.constant 17 : index
  %c18 = arith.constant 18 : index
  %c19 = arith.constant 19 : index
  %c20 = arith.constant 20 : index
  %A = gpu.alloc host_shared (%c18, %c19) : memref<?x?xf32>
  %B = gpu.alloc host_shared (%c19, %c20) : memref<?x?xf32>
  %C = gpu.alloc host_shared (%c18, %c20) : memref<?x?xf32>
  affine.for %i = 0 to 18 {
    affine.for %j = 0 to 19 {
      %A_index = affine.apply affine_map<(i, j) -> (i + j)>(%i, %j)
      %A_int = arith.index_cast %A_index : index to i32
      %A_value = arith.sitofp %A_int : i32 to f32
      memref.store %A_value, %A[%i, %j] : memref<?x?xf32>
    }
  }
  affine.for %i = 0 to 19 {
    affine.for %j = 0 to 20 {
      %B_index = affine.apply affine_map<(i, j) -> (i - j * 2)>(%i, %j)
      %B_int = arith.index_cast %B_index : index to i32
      %B_value = arith.sitofp %B_int : i32 to f32
      memref.store %B_value, %B[%i, %j] : memref<?x?xf32>
    }
  }
  gpu.launch_func @matmul::@matmul blocks in (%c2, %c2, %c1) threads in (%c16, %c16, %c1)
      args(%A : memref<?x?xf32>, %B : memref<?x?xf32>, %C : memref<?x?xf32>)
  %start = vector.load %C[%c0, %c0] : memref<?x?xf32>, vector<6xf32>
  vector.print %start : vector<6xf32>
  %end = vector.load %C[%c17, %c14] : memref<?x?xf32>, vector<6xf32>
  vector.print %end : vector<6xf32>
  gpu.dealloc %A : memref<?x?xf32>
  gpu.dealloc %B : memref<?x?xf32>
  gpu.dealloc %C : memref<?x?xf32>
  return
}
