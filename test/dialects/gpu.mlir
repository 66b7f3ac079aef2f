// RUN: gpuir-opt %s | diff -B - <(grep -v "^//" %s)
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | diff -B - <(grep -v "^//" %s)

module attributes {gpu.container_module} {
  gpu.module @device<#gpu.select_object<1 : i64>> [#rocdl.target<chip = "gfx90a">, #nvvm.target<O = 3>] attributes {note = "x"} {
    gpu.func @kernel(%arg0: memref<8xf32> {llvm.noalias}, %arg1: i32) workgroup(%arg2 : memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}) private(%arg3 : memref<2xf32, 5>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      %thread_id_x = gpu.thread_id  x upper_bound 8
      %cluster_dim_blocks_z = gpu.cluster_dim_blocks  z
      %0 = gpu.lane_id
      %1 = gpu.subgroup_size upper_bound 64 : index
      %2 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.barrier
      gpu.printf "%d at %ld\0A", %arg1, %thread_id_x : i32, index
      %3 = gpu.all_reduce  maxsi %arg1 uniform {
      } : (i32) -> i32
      %4 = gpu.all_reduce  %arg1 {
      ^bb0(%arg4: i32, %arg5: i32):
        gpu.yield %arg5 : i32
      } : (i32) -> i32
      %5 = gpu.subgroup_reduce  xor %arg1 cluster(size = 4, stride = 2) : (i32) -> i32
      %shuffleResult, %valid = gpu.shuffle  down %arg1, %arg1, %arg1 : i32
      %rotateResult, %valid_0 = gpu.rotate %arg1, 3, 16 : i32
      %6 = gpu.subgroup_broadcast %arg1,  specific_lane %arg1 : i32
      %7 = gpu.subgroup_broadcast %arg1,  first_active_lane : i32
      gpu.return
    }
    gpu.func @matrices(%arg0: memref<16x16xf16>, %arg1: index, %arg2: f16) -> f16 {
      %0 = gpu.subgroup_mma_load_matrix %arg0[%arg1, %arg1] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x8xf16, "AOp">
      %1 = gpu.subgroup_mma_constant_matrix %arg2 : !gpu.mma_matrix<8x4xf16, "BOp">
      %2 = gpu.subgroup_mma_constant_matrix %arg2 : !gpu.mma_matrix<16x4xf16, "COp">
      %3 = gpu.subgroup_mma_compute %0, %1, %2 {b_transpose} : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<8x4xf16, "BOp"> -> !gpu.mma_matrix<16x4xf16, "COp">
      %4 = gpu.subgroup_mma_elementwise  negatef %3 : (!gpu.mma_matrix<16x4xf16, "COp">) -> !gpu.mma_matrix<16x4xf16, "COp">
      %5 = gpu.subgroup_mma_insert_thread_local %arg2, %4[%arg1] : f16, !gpu.mma_matrix<16x4xf16, "COp"> -> !gpu.mma_matrix<16x4xf16, "COp">
      gpu.subgroup_mma_store_matrix %5, %arg0[%arg1, %arg1] {leadDimension = 16 : index} : !gpu.mma_matrix<16x4xf16, "COp">, memref<16x16xf16>
      %6 = gpu.subgroup_mma_extract_thread_local %5[%arg1] : !gpu.mma_matrix<16x4xf16, "COp"> -> f16
      gpu.return %6 : f16
    }
  }
  gpu.binary @built <#gpu.select_object<#nvvm.target>> [#gpu.object<#nvvm.target, properties = {O = 2 : i64}, kernels = <[#gpu.kernel_metadata<"a", (i32) -> (), arg_attrs = [{}], metadata = {regs = 4 : i64}>, #gpu.kernel_metadata<"b", () -> ()>]>, assembly = "text">]
  gpu.binary @plain  [#gpu.object<#rocdl.target, "\7FELF">]
  func.func @launches(%arg0: index, %arg1: i64, %arg2: i32, %arg3: memref<8xf32>, %arg4: !llvm.ptr) {
    %0 = gpu.wait async
    %1 = gpu.launch async [%0] clusters(%arg17, %arg18, %arg19) in (%arg20 = %arg0, %arg21 = %arg0, %arg22 = %arg0) blocks(%arg5, %arg6, %arg7) in (%arg11 = %arg0, %arg12 = %arg0, %arg13 = %arg0) threads(%arg8, %arg9, %arg10) in (%arg14 = %arg0, %arg15 = %arg0, %arg16 = %arg0) dynamic_shared_memory_size %arg2 module(@outlined) function(@body) workgroup(%arg23 : memref<4xf32, 3>) private(%arg24 : memref<f32>) {
      gpu.terminator
    } {tag}
    %2 = gpu.launch_func async [%0, %1] @device::@kernel blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg3 : memref<8xf32>, %arg2 : i32)
    gpu.launch_func <%arg4 : !llvm.ptr> @built::@a clusters in (%arg1, %arg1, %arg1) blocks in (%arg1, %arg1, %arg1) threads in (%arg1, %arg1, %arg1) : i64 dynamic_shared_memory_size %arg2 
    gpu.wait [%2]
    return
  }
  func.func @memory(%arg0: index, %arg1: memref<*xf32>, %arg2: memref<8xf32>, %arg3: f32, %arg4: i32) {
    gpu.set_default_device %arg4
    gpu.host_register %arg1 : memref<*xf32>
    %memref, %asyncToken = gpu.alloc async (%arg0)[%arg0] : memref<?xf32, strided<[1], offset: ?>>
    %memref_0 = gpu.alloc  host_shared () : memref<8xf32>
    %0 = gpu.memcpy async [%asyncToken] %memref, %arg2 : memref<?xf32, strided<[1], offset: ?>>, memref<8xf32>
    gpu.memset [%0] %memref_0, %arg3 : memref<8xf32>, f32
    gpu.dealloc  %memref_0 : memref<8xf32>
    return
  }
  func.func @sparse(%arg0: index, %arg1: memref<?xi32>, %arg2: memref<?xf32>, %arg3: !gpu.async.token) {
    %spmat, %asyncToken = gpu.create_csr async [%arg3] %arg0, %arg0, %arg0, %arg1, %arg1, %arg2 : memref<?xi32>, memref<?xi32>, memref<?xf32>
    %spMat = gpu.create_2to4_spmat { PRUNE_ONLY} %arg0, %arg0, %arg2 : memref<?xf32>
    %dnTensor = gpu.create_dn_tensor  %arg2, %arg0, %arg0 : index, index into memref<?xf32>
    %bufferSz = gpu.spmv_buffer_size  %spmat{ TRANSPOSE}, %dnTensor, %dnTensor into f32
    %bufferSzs:2, %asyncToken_0 = gpu.spmm_buffer_size async %spmat, %dnTensor{ CONJUGATE_TRANSPOSE}, %dnTensor : index, index into f32
    gpu.spmm  %spmat, %dnTensor, %dnTensor, %arg2, %arg2 : memref<?xf32>, memref<?xf32> into f32
    gpu.sddmm  %dnTensor, %dnTensor, %spmat, %arg2 : memref<?xf32> into f32
    %desc = gpu.spgemm_create_descr 
    %bufferSzNew = gpu.spgemm_work_estimation_or_compute { COMPUTE} %spmat, %spMat, %spmat, %desc, %arg0, %arg2 : f32 into memref<?xf32>
    %rows, %cols, %nnz = gpu.spmat_get_size  %spmat
    gpu.destroy_sp_mat  %spmat
    return
  }
  func.func @one_lane(%arg0: index, %arg1: vector<2xf32>) attributes {mapping = [#gpu.thread<linear_dim_3>, #gpu.mask<5>, #gpu.memory_space<private>, #gpu.loop_dim_map<processor = thread_y, map = (d0) -> (d0), bound = (d0) -> (d0 * 2)>]} {
    %0 = gpu.warp_execute_on_lane_0(%arg0)[32] args(%arg1 : vector<2xf32>) -> (vector<2xf32>) {
    ^bb0(%arg2: vector<64xf32>):
      gpu.yield %arg2 : vector<64xf32>
    }
    gpu.warp_execute_on_lane_0(%arg0)[64] {
    }
    return
  }
}
