// Transposes the 35x40 window at (1, 2) of whole[i][j] = 50i + j. Prints the start of the first row and the end of the last.
// prints: ( 52, 102, 152, 202, 252 )
// prints: ( 1591, 1641, 1691, 1741, 1791 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %c30 = arith.constant 30 : index
  %c32 = arith.constant 32 : index
  %c39 = arith.constant 39 : index
  %whole = gpu.alloc host_shared () : memref<36x50xf16>
  %result = gpu.alloc host_shared () : memref<40x35xf16>
  affine.for %i = 0 to 36 {
    affine.for %j = 0 to 50 {
      %whole_index = affine.apply affine_map<(i, j) -> (i * 50 + j)>(%i, %j)
      %whole_int = arith.index_cast %whole_index : index to i32
      %whole_value = arith.sitofp %whole_int : i32 to f16
      memref.store %whole_value, %whole[%i, %j] : memref<36x50xf16>
    }
  }
  %window = memref.subview %whole[1, 2] [35, 40] [1, 1] : memref<36x50xf16> to memref<35x40xf16, strided<[50, 1], offset: 52>>
  %in = memref.cast %window : memref<35x40xf16, strided<[50, 1], offset: 52>> to memref<?x?xf16, strided<[?, 1], offset: ?>>
  %out = memref.cast %result : memref<40x35xf16> to memref<?x?xf16, strided<[?, 1], offset: ?>>
  gpu.launch_func @transpose::@transpose blocks in (%c2, %c2, %c1) threads in (%c32, %c8, %c1)
      args(%in : memref<?x?xf16, strided<[?, 1], offset: ?>>, %out : memref<?x?xf16, strided<[?, 1], offset: ?>>)
  %start = vector.load %result[%c0, %c0] : memref<40x35xf16>, vector<5xf16>
  vector.print %start : vector<5xf16>
  %end = vector.load %result[%c39, %c30] : memref<40x35xf16>, vector<5xf16>
  vector.print %end : vector<5xf16>
  gpu.dealloc %whole : memref<36x50xf16>
  gpu.dealloc %result : memref<40x35xf16>
  return
}
