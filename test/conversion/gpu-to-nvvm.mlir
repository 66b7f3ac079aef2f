// RUN: gpuir-opt %s --convert-gpu-to-nvvm=has-redux=true --split-input-file --verify-diagnostics | FileCheck %s

gpu.module @warp {
  // CHECK: @__dynamic_shmem__0() {addr_space = 3 : i32, alignment = 16 : i64}
  gpu.func @scratch() -> memref<?xi8, #gpu.address_space<workgroup>> {
    %0 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.return %0 : memref<?xi8, #gpu.address_space<workgroup>>
  }

  // CHECK-LABEL: llvm.func @lanes
  // CHECK-SAME: nvvm.kernel, nvvm.maxntid = array<i32: 64, 2, 1>
  gpu.func @lanes(%x: i32, %out: !llvm.ptr) kernel attributes {known_block_size = array<i32: 64, 2, 1>} {
    // CHECK: nvvm.read.ptx.sreg.tid.y range <i32, 0, 2> : i32
    %y = gpu.thread_id y
    // CHECK: nvvm.read.ptx.sreg.laneid range <i32, 0, 32> : i32
    %lane = gpu.lane_id
    %offset = arith.index_cast %y : index to i32
    %width = arith.index_cast %lane : index to i32
    // CHECK: nvvm.shfl.sync idx
    %other, %valid = gpu.shuffle xor %x, %offset, %width : i32
    %chosen = arith.select %valid, %other, %x : i32
    // CHECK: nvvm.redux.sync
    // CHECK-SAME: max
    %most = gpu.subgroup_reduce maxsi %chosen uniform : (i32) -> i32
    // CHECK-NEXT: nvvm.barrier0
    gpu.barrier
    llvm.store %most, %out : i32, !llvm.ptr
    gpu.return
  }

  // CHECK-LABEL: llvm.func @math
  gpu.func @math(%h: f16, %d: f64) -> (f16, f16, f16, i1) {
    // CHECK: llvm.call @__nv_fast_expf
    %e = math.exp %h fastmath<afn> : f16
    // CHECK: llvm.call @__nv_sincosf
    %s, %c = math.sincos %h : f16
    // CHECK: llvm.call @__nv_isnand
    %nan = math.isnan %d : f64
    gpu.return %e, %s, %c, %nan : f16, f16, f16, i1
  }

  // CHECK-LABEL: llvm.func @checked
  gpu.func @checked(%ok: i1) {
    // CHECK-NEXT: llvm.cond_br %arg0, ^bb2, ^bb1
    // CHECK: llvm.mlir.constant(12 : i32)
    // CHECK: llvm.call @__assertfail
    // CHECK-NEXT: llvm.br ^bb2
    cf.assert %ok, "out of range" loc("kernel.py":12:1)
    gpu.return
  }

  // CHECK-LABEL: llvm.func @tile
  gpu.func @tile(%in: memref<32x32xi8>, %out: memref<32x32xi32>, %i: index, %zero: i32) {
    // CHECK: nvvm.wmma.load
    // CHECK-SAME: frag = #nvvm.mma_frag<a>, k = 16 : i32, layout = #nvvm.mma_layout<row>, m = 32 : i32, n = 8 : i32} : (!llvm.ptr) -> !llvm.struct<(i32, i32, i32, i32)>
    %a = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 32 : index} : memref<32x32xi8> -> !gpu.mma_matrix<32x16xsi8, "AOp">
    // CHECK: nvvm.wmma.load
    // CHECK-SAME: layout = #nvvm.mma_layout<col>, m = 32 : i32, n = 8 : i32} : (!llvm.ptr) -> !llvm.struct<(i32)>
    %b = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 32 : index, transpose} : memref<32x32xi8> -> !gpu.mma_matrix<16x8xsi8, "BOp">
    %c = gpu.subgroup_mma_constant_matrix %zero : !gpu.mma_matrix<32x8xi32, "COp">
    // CHECK: nvvm.wmma.mma
    // CHECK-SAME: eltypeA = #nvvm.mma_type<s8>, eltypeB = #nvvm.mma_type<s32>
    %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !gpu.mma_matrix<32x16xsi8, "AOp">, !gpu.mma_matrix<16x8xsi8, "BOp"> -> !gpu.mma_matrix<32x8xi32, "COp">
    // CHECK: nvvm.wmma.store
    gpu.subgroup_mma_store_matrix %d, %out[%i, %i] {leadDimension = 32 : index} : !gpu.mma_matrix<32x8xi32, "COp">, memref<32x32xi32>
    gpu.return
  }
}

// -----

gpu.module @no_redux_for_floats {
  gpu.func @f(%x: f32) -> f32 {
    // expected-error @below {{failed to legalize operation 'gpu.subgroup_reduce'}}
    %sum = gpu.subgroup_reduce add %x uniform : (f32) -> f32
    gpu.return %sum : f32
  }
}
