func.func @square(%matrix: memref<64x64xf32>, %i: index) {
  %a = tile.load %matrix[%i, %i] : memref<64x64xf32> -> <16, f32>
  %b = tile.load %matrix[%i, %i] as<row_major> : memref<64x64xf32> -> <16, f32>
  %c = tile.mul %a, %b : <16, f32>
  tile.store %c to %matrix[%i, %i] as<column_major> : <16, f32>, memref<64x64xf32>
  return
}
