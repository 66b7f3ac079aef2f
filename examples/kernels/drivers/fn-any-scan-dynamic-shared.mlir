// Scans 1..200 in two blocks of 128. Prints the eight sums around the blocks' border, then the totals.
// prints: ( 7875, 8001, 8128, 8256, 129, 259, 390, 522 )
// prints: ( 8256, 11844 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c124 = arith.constant 124 : index
  %c128 = arith.constant 128 : index
  %c200 = arith.constant 200 : index
  %in = gpu.alloc host_shared (%c200) : memref<?xi32>
  %out = gpu.alloc host_shared (%c200) : memref<?xi32>
  %totals = gpu.alloc host_shared (%c2) : memref<?xi32>
  affine.for %i = 0 to 200 {
    %in_index = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %in_value = arith.index_cast %in_index : index to i32
    memref.store %in_value, %in[%i] : memref<?xi32>
  }
  %bytes = arith.constant 1024 : i32
  gpu.launch_func @scan::@scan blocks in (%c2, %c1, %c1) threads in (%c128, %c1, %c1) dynamic_shared_memory_size %bytes
      args(%in : memref<?xi32>, %out : memref<?xi32>, %totals : memref<?xi32>)
  %border = vector.load %out[%c124] : memref<?xi32>, vector<8xi32>
  vector.print %border : vector<8xi32>
  %both = vector.load %totals[%c0] : memref<?xi32>, vector<2xi32>
  vector.print %both : vector<2xi32>
  gpu.dealloc %in : memref<?xi32>
  gpu.dealloc %out : memref<?xi32>
  gpu.dealloc %totals : memref<?xi32>
  return
}
