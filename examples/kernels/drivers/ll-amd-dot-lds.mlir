// Takes the dot product of x[i] = i and y[i] = i mod 7 - 2 over 1000 elements, in two blocks.
// chips: gfx90a gfx942
// prints: 500504
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c256 = arith.constant 256 : index
  %c1000 = arith.constant 1000 : index
  %x = gpu.alloc host_shared (%c1000) : memref<?xf32>
  %y = gpu.alloc host_shared (%c1000) : memref<?xf32>
  %out = gpu.alloc host_shared (%c1) : memref<?xf32>
  affine.for %i = 0 to 1000 {
    %x_int = arith.index_cast %i : index to i32
    %x_value = arith.sitofp %x_int : i32 to f32
    memref.store %x_value, %x[%i] : memref<?xf32>
    %y_index = affine.apply affine_map<(i) -> (i mod 7 - 2)>(%i)
    %y_int = arith.index_cast %y_index : index to i32
    %y_value = arith.sitofp %y_int : i32 to f32
    memref.store %y_value, %y[%i] : memref<?xf32>
  }
  %zero = arith.constant 0.0 : f32
  gpu.memset %out, %zero : memref<?xf32>, f32
  %n = arith.constant 1000 : i32
  %stride = arith.constant 512 : i32
  %x_address = memref.extract_aligned_pointer_as_index %x : memref<?xf32> -> index
  %x_bits = arith.index_cast %x_address : index to i64
  %x_pointer = llvm.inttoptr %x_bits : i64 to !llvm.ptr
  %y_address = memref.extract_aligned_pointer_as_index %y : memref<?xf32> -> index
  %y_bits = arith.index_cast %y_address : index to i64
  %y_pointer = llvm.inttoptr %y_bits : i64 to !llvm.ptr<1>
  %out_address = memref.extract_aligned_pointer_as_index %out : memref<?xf32> -> index
  %out_bits = arith.index_cast %out_address : index to i64
  %out_pointer = llvm.inttoptr %out_bits : i64 to !llvm.ptr<1>
  gpu.launch_func @dot::@dot blocks in (%c2, %c1, %c1) threads in (%c256, %c1, %c1)
      args(%x_pointer : !llvm.ptr, %y_pointer : !llvm.ptr<1>, %out_pointer : !llvm.ptr<1>, %n : i32, %stride : i32)
  %result = memref.load %out[%c0] : memref<?xf32>
  vector.print %result : f32
  gpu.dealloc %x : memref<?xf32>
  gpu.dealloc %y : memref<?xf32>
  gpu.dealloc %out : memref<?xf32>
  return
}
