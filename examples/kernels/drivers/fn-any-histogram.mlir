// Bins the 900 bytes 37i mod 250, with the weights i - 600.
// Prints the counts and the weight sums of bins 244 to 251, then the largest magnitude of a weight.
// prints: ( 3, 4, 4, 4, 4, 4, 0, 0 )
// prints: ( -564, -360, -468, -576, -684, -792, 0, 0 )
// prints: 600
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c128 = arith.constant 128 : index
  %c244 = arith.constant 244 : index
  %c900 = arith.constant 900 : index
  %data = gpu.alloc host_shared (%c900) : memref<?xi8>
  %weights = gpu.alloc host_shared (%c900) : memref<?xf32>
  %counts = gpu.alloc host_shared () : memref<256xi32>
  %mass = gpu.alloc host_shared () : memref<256xf32>
  %peak = gpu.alloc host_shared () : memref<1xi32>
  affine.for %i = 0 to 900 {
    %data_index = affine.apply affine_map<(i) -> ((i * 37) mod 250)>(%i)
    %data_value = arith.index_cast %data_index : index to i8
    memref.store %data_value, %data[%i] : memref<?xi8>
    %weights_index = affine.apply affine_map<(i) -> (i - 600)>(%i)
    %weights_int = arith.index_cast %weights_index : index to i32
    %weights_value = arith.sitofp %weights_int : i32 to f32
    memref.store %weights_value, %weights[%i] : memref<?xf32>
  }
  %zero = arith.constant 0 : i32
  %weightless = arith.constant 0.0 : f32
  gpu.memset %counts, %zero : memref<256xi32>, i32
  gpu.memset %mass, %weightless : memref<256xf32>, f32
  gpu.memset %peak, %zero : memref<1xi32>, i32
  gpu.launch_func @histogram::@histogram blocks in (%c2, %c1, %c1) threads in (%c128, %c1, %c1)
      args(%data : memref<?xi8>, %weights : memref<?xf32>, %counts : memref<256xi32>, %mass : memref<256xf32>, %peak : memref<1xi32>)
  %some_counts = vector.load %counts[%c244] : memref<256xi32>, vector<8xi32>
  vector.print %some_counts : vector<8xi32>
  %some_mass = vector.load %mass[%c244] : memref<256xf32>, vector<8xf32>
  vector.print %some_mass : vector<8xf32>
  %bits = memref.load %peak[%c0] : memref<1xi32>
  %largest = arith.bitcast %bits : i32 to f32
  vector.print %largest : f32
  gpu.dealloc %data : memref<?xi8>
  gpu.dealloc %weights : memref<?xf32>
  gpu.dealloc %counts : memref<256xi32>
  gpu.dealloc %mass : memref<256xf32>
  gpu.dealloc %peak : memref<1xi32>
  return
}
