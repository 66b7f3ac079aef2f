// REQUIRES: codegen
// The table agrees with ptxas and with llvm-readelf, for a kernel that uses shared memory and must spill.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: python3 %S/Inputs/usage.py %s
gpu.module @heavy {
  gpu.func @heavy(%data: memref<?xf32>) workgroup(%shared: memref<100xf32, #gpu.address_space<workgroup>>) kernel
      attributes {known_block_size = array<i32: 1024, 1, 1>} {
    %i = gpu.thread_id x
    %before = vector.load %data[%i] : memref<?xf32>, vector<160xf32>
    %first = vector.extract %before[0] : f32 from vector<160xf32>
    memref.store %first, %shared[%i] : memref<100xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %j = gpu.block_id x
    %other = memref.load %shared[%j] : memref<100xf32, #gpu.address_space<workgroup>>
    %spread = vector.broadcast %other : f32 to vector<160xf32>
    %after = arith.mulf %before, %spread : vector<160xf32>
    vector.store %after, %data[%j] : memref<?xf32>, vector<160xf32>
    gpu.return
  }
}
