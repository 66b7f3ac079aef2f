// Reverses 0..127 through workgroup memory, but lacks a barrier, so the simulator reports a [race]:
//   gpuir run examples/race.mlir --target sm_80 --simulate
// Uncomment the gpu.barrier below to mend it.
// prints: ( 127, 126, 125, 124 )
!shared = memref<128xi32, #gpu.address_space<workgroup>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c127 = arith.constant 127 : index
  %c128 = arith.constant 128 : index
  %out = gpu.alloc host_shared () : memref<128xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1) workgroup(%shared: !shared) {
    %mine = arith.index_cast %tx : index to i32
    memref.store %mine, %shared[%tx] : !shared
    // gpu.barrier
    %mirror = arith.subi %c127, %tx : index
    %theirs = memref.load %shared[%mirror] : !shared
    memref.store %theirs, %out[%tx] : memref<128xi32>
    gpu.terminator
  }
  %first = vector.load %out[%c0] : memref<128xi32>, vector<4xi32>
  vector.print %first : vector<4xi32>
  gpu.dealloc %out : memref<128xi32>
  return
}
