// Puts 256 bodies of mass i mod 3 + 1 on an 8x8x4 lattice. Prints the accelerations of bodies 0 and 255, in tenths.
// prints: ( 151, 155, 116 )
// prints: ( -158, -148, -122 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c128 = arith.constant 128 : index
  %c255 = arith.constant 255 : index
  %bodies = gpu.alloc host_shared () : memref<256x4xf32>
  %out = gpu.alloc host_shared () : memref<256x4xf32>
  affine.for %i = 0 to 256 {
    %x = affine.apply affine_map<(i) -> (i mod 8)>(%i)
    %y = affine.apply affine_map<(i) -> ((i floordiv 8) mod 8)>(%i)
    %z = affine.apply affine_map<(i) -> (i floordiv 64)>(%i)
    %mass = affine.apply affine_map<(i) -> (i mod 3 + 1)>(%i)
    %indices = vector.from_elements %x, %y, %z, %mass : vector<4xindex>
    %ints = arith.index_cast %indices : vector<4xindex> to vector<4xi32>
    %body = arith.sitofp %ints : vector<4xi32> to vector<4xf32>
    vector.store %body, %bodies[%i, %c0] : memref<256x4xf32>, vector<4xf32>
  }
  %n = arith.constant 256 : i32
  %bodies_address = memref.extract_aligned_pointer_as_index %bodies : memref<256x4xf32> -> index
  %bodies_bits = arith.index_cast %bodies_address : index to i64
  %bodies_pointer = llvm.inttoptr %bodies_bits : i64 to !llvm.ptr<1>
  %out_address = memref.extract_aligned_pointer_as_index %out : memref<256x4xf32> -> index
  %out_bits = arith.index_cast %out_address : index to i64
  %out_pointer = llvm.inttoptr %out_bits : i64 to !llvm.ptr<1>
  gpu.launch_func @nbody::@accelerate blocks in (%c2, %c1, %c1) threads in (%c128, %c1, %c1)
      args(%bodies_pointer : !llvm.ptr<1>, %out_pointer : !llvm.ptr<1>, %n : i32)
  %first = vector.load %out[%c0, %c0] : memref<256x4xf32>, vector<3xf32>
  %scale = arith.constant dense<10.0> : vector<3xf32>
  %first_scaled = arith.mulf %first, %scale : vector<3xf32>
  %first_rounded = math.roundeven %first_scaled : vector<3xf32>
  vector.print %first_rounded : vector<3xf32>
  %last = vector.load %out[%c255, %c0] : memref<256x4xf32>, vector<3xf32>
  %last_scaled = arith.mulf %last, %scale : vector<3xf32>
  %last_rounded = math.roundeven %last_scaled : vector<3xf32>
  vector.print %last_rounded : vector<3xf32>
  gpu.dealloc %bodies : memref<256x4xf32>
  gpu.dealloc %out : memref<256x4xf32>
  return
}
