// RUN: gpuir-opt %s | diff -B - <(grep -v "^//" %s)
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | diff -B - <(grep -v "^//" %s)

module {
  func.func @small_floats(%arg0: vector<4xf8E5M2>, %arg1: f32, %arg2: i32, %arg3: vector<8xf4E2M1FN>, %arg4: vector<4xf8E8M0FNU>) {
    %0 = amdgpu.ext_packed_fp8 %arg0[1] : vector<4xf8E5M2> to vector<2xf32>
    %1 = amdgpu.scaled_ext_packed %arg3[3], %arg1 : vector<8xf4E2M1FN> to vector<2xbf16>
    %2 = amdgpu.packed_trunc_2xfp8 %arg1, undef into %arg0[word 1] : f32 to vector<4xf8E5M2> into vector<4xf8E5M2>
    %3 = amdgpu.packed_scaled_trunc %0 into undef[2], %arg1 : vector<2xf32> to vector<8xf4E2M1FN>
    %4 = amdgpu.packed_stoch_round_fp8 %arg1 + %arg2 into undef[3] : f32 to vector<4xf8E4M3FNUZ>
    %5 = amdgpu.scaled_ext_packed_matrix %arg3 scale(%arg4) blockSize(32) firstScaleLane(16) firstScaleByte(2) : vector<8xf4E2M1FN>, vector<4xf8E8M0FNU> -> vector<8xf16>
    return
  }
  func.func @memory(%arg0: memref<8xf32, strided<[1], offset: ?>>, %arg1: memref<8xf32, 3>, %arg2: memref<8xf16, 3>, %arg3: i32, %arg4: i64, %arg5: index) {
    %0 = amdgpu.fat_raw_buffer_cast %arg0 validBytes(%arg4) boundsCheck(false) resetOffset : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
    %1 = amdgpu.raw_buffer_load {indexOffset = 2 : i32} %arg0[%arg3] sgprOffset %arg3 : memref<8xf32, strided<[1], offset: ?>>, i32 -> f32
    amdgpu.raw_buffer_atomic_fmax {boundsCheck = false} %1 -> %arg0[%arg3] : f32 -> memref<8xf32, strided<[1], offset: ?>>, i32
    amdgpu.gather_to_lds %0[%arg5], %arg1[%arg5] : vector<4xf32>, memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>, memref<8xf32, 3>
    %2 = amdgpu.transpose_load %arg2[%arg5] : memref<8xf16, 3> -> vector<4xf16>
    amdgpu.memory_counter_wait load(1) ds(0)
    amdgpu.sched_barrier allow = <valu|ds_read>
    amdgpu.lds_barrier
    return
  }
  func.func @tiles(%arg0: memref<8xf32>, %arg1: memref<8xf32, 3>, %arg2: index, %arg3: i32, %arg4: vector<16xi1>, %arg5: i1, %arg6: vector<4xi16>) {
    %0 = amdgpu.make_dma_base %arg0[%arg2], %arg1[%arg2] : memref<8xf32>, memref<8xf32, 3> -> !amdgpu.tdm_base<f32>
    %1 = amdgpu.make_dma_descriptor %0 globalSize [%arg2, 8] globalStride [8, 1] sharedSize [2, 4] padShared(%arg3 every %arg3) workgroupMask %arg4 earlyTimeout %arg5 atomicBarrier(%arg1[%arg2] : memref<8xf32, 3>) iterate %arg2, %arg3, %arg2 : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
    %2 = amdgpu.make_gather_dma_base %arg0[%arg2], %arg1[%arg2] : memref<8xf32>, memref<8xf32, 3> -> !amdgpu.tdm_gather_base<f32, i16>
    %3 = amdgpu.make_gather_dma_descriptor %2[%arg6] globalSize [4, 8] globalStride [8, 1] sharedSize [4, 2] : !amdgpu.tdm_gather_base<f32, i16>, vector<4xi16> -> !amdgpu.tdm_descriptor
    amdgpu.tensor_load_to_lds %3 : !amdgpu.tdm_descriptor
    return
  }
  func.func @lanes(%arg0: f32) {
    %0 = amdgpu.dpp %arg0 %arg0  quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) {row_mask = 3 : i32} : f32
    %1 = amdgpu.dpp %arg0 %arg0  row_mirror : f32
    %2 = amdgpu.swizzle_bitmode %arg0 31 0 4 : f32
    %3 = amdgpu.permlane_swap %arg0 16 {bound_ctrl = true} : f32
    return
  }
  func.func @matrices(%arg0: vector<4xf16>, %arg1: vector<8xf16>, %arg2: vector<4xf32>, %arg3: vector<8xf32>, %arg4: vector<4xi8>, %arg5: vector<32xf4E2M1FN>, %arg6: vector<64xf4E2M1FN>, %arg7: vector<4xf8E8M0FNU>) {
    %0 = amdgpu.mfma 16x16x16 %arg0 * %arg0 + %arg2 {abid = 1 : i32, cbsz = 1 : i32} blgp =  rotate_16_right : vector<4xf16>, vector<4xf16>, vector<4xf32>
    %1 = amdgpu.sparse_mfma 16x16x32 %arg0 * %arg1 + %arg2 sparse(%arg4 : vector<4xi8>) : vector<4xf16>, vector<8xf16>, vector<4xf32>
    %2 = amdgpu.scaled_mfma 16x16x128 (%arg7[1] * %arg5) * (%arg7[3] * %arg5) + %arg2 : vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<32xf4E2M1FN>, vector<4xf32>
    %3 = amdgpu.wmma 16x16x16 %arg1 * %arg1 + %arg3 : vector<8xf16>, vector<8xf16>, vector<8xf32>
    %4 = amdgpu.scaled_wmma 16x16x128 (%arg7 * %arg6) * (%arg7 * %arg6) + %arg3 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 16 : i32} : vector<4xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<8xf32>
    return
  }
}
