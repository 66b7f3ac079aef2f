// Scales 1, 2, 3, 4 by 2.5.
// chips: gfx90a gfx942 gfx1100
// prints: ( 2.5, 5, 7.5, 10 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %data = gpu.alloc host_shared (%c4) : memref<?xf32>
  %data_values = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
  vector.store %data_values, %data[%c0] : memref<?xf32>, vector<4xf32>
  %factor = arith.constant 2.5 : f32
  %data_address = memref.extract_aligned_pointer_as_index %data : memref<?xf32> -> index
  %data_bits = arith.index_cast %data_address : index to i64
  %data_pointer = llvm.inttoptr %data_bits : i64 to !llvm.ptr<1>
  gpu.launch_func @kernels::@scale blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
      args(%data_pointer : !llvm.ptr<1>, %factor : f32)
  %result = vector.load %data[%c0] : memref<?xf32>, vector<4xf32>
  vector.print %result : vector<4xf32>
  gpu.dealloc %data : memref<?xf32>
  return
}
