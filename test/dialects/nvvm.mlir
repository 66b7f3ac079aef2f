// The file is its own expected output, directly and by way of the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: gpuir-opt %s | diff - %t
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | diff - %t
module {
  llvm.func @control(%arg0: i32, %arg1: i64, %arg2: f32, %arg3: i1, %arg4: i128, %arg5: !llvm.ptr<3>, %arg6: vector<4xi8>, %arg7: vector<2xi16>) attributes {nvvm.cluster_max_blocks = 4 : i64, nvvm.kernel, nvvm.maxnreg = 32 : i64, nvvm.maxntid = array<i32: 64, 2>} {
    %0 = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
    %1 = nvvm.read.ptx.sreg.envreg17 : i32
    %2 = nvvm.read.ptx.sreg.dynamic.smem.size : i32
    nvvm.pmevent id = 3
    nvvm.setmaxregister  decrease 40
    nvvm.griddepcontrol  launch_dependents
    nvvm.clusterlaunchcontrol.try.cancel multicast, %arg5, %arg5
    %3 = nvvm.clusterlaunchcontrol.query.cancel query =  get_first_cta_id_y, %arg4 : i32
    %4 = nvvm.redux.sync  fmin %arg2, %arg0 {abs = true, nan = true} : f32 -> f32
    %5 = nvvm.shfl.sync  down %arg0, %arg2, %arg0, %arg0 {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
    %6 = nvvm.vote.sync  ballot %arg0, %arg3 -> i32
    %7 = nvvm.match.sync  all %arg0, %arg1 : i64 -> !llvm.struct<(i32, i1)>
    %8 = nvvm.elect.sync -> i1
    %9 = nvvm.prmt <f4e> %arg0, %0, %1 : i32
    %10 = nvvm.dot.accumulate.2way %arg7 <signed>, %arg6 <unsigned>, %arg0 {b_hi = true} : vector<2xi16>, vector<4xi8>
    llvm.return
  }
  llvm.func @formats(%arg0: f32, %arg1: i32, %arg2: vector<4xf32>, %arg3: vector<2xbf16>) {
    %0 = nvvm.convert.float.to.tf32 %arg0 {relu = true, rnd = #nvvm.fp_rnd_mode<rz>}
    %1 = nvvm.convert.f32x2.to.f4x2 %arg0, %arg0 : i8(f4E2M1FN)
    %2 = nvvm.convert.f4x2.to.f16x2 %1 {relu = true} : i8(f4E2M1FN) -> vector<2xf16>
    %3 = nvvm.convert.f16x2.to.f8x2 %2 : vector<2xf16> -> vector<2xi8>(f8E5M2)
    %4 = nvvm.convert.f8x2.to.bf16x2 %3 : vector<2xi8>(f8E8M0FNU) -> vector<2xbf16>
    %5 = nvvm.convert.bf16x2.to.f8x2 %arg3 {rnd = #nvvm.fp_rnd_mode<rp>, sat = #nvvm.sat_mode<satfinite>} : vector<2xbf16> -> i16(f8E8M0FNU)
    %6 = nvvm.convert.f32x2.to.bf16x2 %arg0, %arg0, %arg1 {rnd = #nvvm.fp_rnd_mode<rs>} : vector<2xbf16>
    %7 = nvvm.convert.f32x4.to.f6x4 %arg2, %arg1 : vector<4xf32> -> vector<4xi8>(f6E3M2FN)
    llvm.return
  }
  llvm.func @barriers(%arg0: i32, %arg1: i64, %arg2: !llvm.ptr, %arg3: !llvm.ptr<3>, %arg4: !llvm.ptr<7>) {
    nvvm.barrier0
    nvvm.barrier id = %arg0 number_of_threads = %arg0
    %0 = nvvm.barrier #nvvm.reduction<or> %arg0 -> i32
    nvvm.cluster.arrive.relaxed {aligned}
    nvvm.mbarrier.init %arg3, %arg0 : !llvm.ptr<3>, i32
    nvvm.mbarrier.arrive %arg2 : !llvm.ptr
    nvvm.mbarrier.arrive_drop %arg4 {relaxed = true, scope = #nvvm.mem_scope<cluster>} : !llvm.ptr<7>
    %1 = nvvm.mbarrier.arrive.nocomplete %arg3, %arg0 : !llvm.ptr<3>, i32 -> i64
    %2 = nvvm.mbarrier.try_wait %arg3, %arg0, %arg0 : !llvm.ptr<3>, i32, i32 -> i1
    nvvm.mbarrier.complete_tx %arg3, %arg0 : !llvm.ptr<3>, i32
    nvvm.memory.barrier <gpu>
    nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cluster>}
    %3 = llvm.mlir.constant(128 : i32) : i32
    nvvm.fence.proxy.acquire <sys> %arg2, %3
    nvvm.fence.proxy.sync_restrict {order = #nvvm.mem_order<release>}
    llvm.return
  }
  llvm.func @copies(%arg0: i32, %arg1: i16, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr<1>, %arg5: !llvm.ptr<3>) {
    %0 = nvvm.mapa %arg5, %arg0 : !llvm.ptr<3> -> !llvm.ptr<7>
    nvvm.st.bulk %arg5, size = %arg2 : !llvm.ptr<3>
    nvvm.prefetch level =  L2, evict_priority =  evict_last, %arg4 : !llvm.ptr<1>
    nvvm.prefetch tensormap in_param_space, %arg3 : !llvm.ptr
    nvvm.cp.async.shared.global %arg5, %arg4, 16, cache =  cg, %arg0 : !llvm.ptr<3>, !llvm.ptr<1>, i32
    nvvm.cp.async.wait.group 2
    nvvm.cp.async.bulk.shared.cluster.global %0, %arg4, %arg5, %arg0 multicast_mask = %arg1 : !llvm.ptr<7>, <1>
    nvvm.cp.async.bulk.global.shared.cta %arg4, %arg5, %arg0 byte_mask = %arg1 : <1>, <3>
    nvvm.cp.async.bulk.tensor.shared.cluster.global %0, %arg3, %arg5, box[%arg0, %arg0, %arg0] im2col[%arg1] l2_cache_hint = %arg2 {group = #nvvm.cta_group<cta_2>, mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr<7>, !llvm.ptr
    nvvm.cp.async.bulk.tensor.prefetch %arg3, box[%arg0, %arg0, %arg0, %arg0, %arg0] {mode = #nvvm.tma_load_mode<tile_gather4>} : !llvm.ptr
    nvvm.cp.async.bulk.tensor.reduce %arg3, %arg5, box[%arg0] {redKind = #nvvm.tma_redux_kind<max>} : !llvm.ptr, <3>
    llvm.return
  }
  llvm.func @matrices(%arg0: i32, %arg1: i16, %arg2: f32, %arg3: f64, %arg4: vector<2xf16>, %arg5: !llvm.ptr<3>) {
    %0 = nvvm.ldmatrix %arg5 {eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<col>, num = 2 : i32, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
    %1 = nvvm.wmma.load %arg5, %arg0 {eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>, k = 4 : i32, layout = #nvvm.mma_layout<row>, m = 8 : i32, n = 8 : i32} : (!llvm.ptr<3>) -> f64
    %2 = nvvm.wmma.mma %arg3, %1, %arg3, %arg3 {eltypeA = #nvvm.mma_type<f64>, eltypeB = #nvvm.mma_type<f64>, k = 4 : i32, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, m = 8 : i32, n = 8 : i32} : (f64, f64, f64, f64) -> !llvm.struct<(f64, f64)>
    nvvm.wmma.store %arg5, %arg0, %arg3, %arg3 {eltype = #nvvm.mma_type<f64>, k = 4 : i32, layout = #nvvm.mma_layout<col>, m = 8 : i32, n = 8 : i32} : !llvm.ptr<3>, f64, f64
    %3 = nvvm.mma.sync A[%arg4, %arg4]  B[%arg4]  C[%arg2, %arg2, %arg2, %arg2]  {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, f32) -> !llvm.struct<(f32, f32, f32, f32)>
    %4 = llvm.mlir.constant(0 : i32) : i32
    %5 = nvvm.mma.sp.sync A[%arg0, %arg0] B[%arg0, %arg0] C[%arg0, %arg0, %arg0, %arg0] sparseMetadata[%arg0] selector[%4] {intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>, multiplicandAPtxType = #nvvm.mma_type<u8>, multiplicandBPtxType = #nvvm.mma_type<s8>, orderedMetadata, shape = #nvvm.shape<m = 16, n = 8, k = 32>} : (i32, i32, i32) -> !llvm.struct<(i32, i32, i32, i32)>
    %6 = nvvm.mma.block_scale A[%arg0, %arg0, %arg0, %arg0] B[%arg0, %arg0] C[%arg2, %arg2, %arg2, %arg2] scaleA[%arg0, %arg1, %arg1] scaleB[%arg0, %arg1, %arg1] {blockScaleFormat = #nvvm.block_scale_format<ue4m3>, kind = #nvvm.block_scale_kind<mxf4nvf4>, multiplicandAPtxType = #nvvm.mma_type<e2m1>, multiplicandBPtxType = #nvvm.mma_type<e2m1>, scaleVecSize = #nvvm.scale_vec_size<x4>, shape = #nvvm.shape<m = 16, n = 8, k = 64>} : (i32, i32, f32) -> !llvm.struct<(f32, f32, f32, f32)>
    nvvm.wgmma.wait.group.sync.aligned 1
    llvm.return
  }
  llvm.func @tensor_memory(%arg0: i32, %arg1: i64, %arg2: i1, %arg3: i8, %arg4: vector<8xi32>, %arg5: !llvm.ptr<3>, %arg6: !llvm.ptr<6>) {
    nvvm.tcgen05.alloc %arg5, %arg0 {group = #nvvm.cta_group<cta_2>} : !llvm.ptr<3>, i32
    nvvm.tcgen05.fence <after>
    nvvm.tcgen05.cp %arg6, %arg1 {multicast = #nvvm.tcgen05_cp_multicast<warpx4>, shape = #nvvm.tcgen05_cp_shape<shape_32x128b>, srcFormat = #nvvm.tcgen05_cp_src_fmt<b4x16_p64>}
    %0 = nvvm.tcgen05.ld %arg6 pack {shape = #nvvm.tcgen05_ldst_shape<shape_16x256b>} : vector<8xi32>
    %1 = llvm.mlir.constant(4 : i64) : i64
    nvvm.tcgen05.st %arg6, %0, %1 {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : vector<8xi32>
    %2 = nvvm.tcgen05.mma_smem_desc(%arg0, %arg0, %arg0, %arg3, %arg2, %arg3) : (i32, i32, i32, i8, i1, i8) -> i64
    nvvm.tcgen05.mma %arg6, %arg6, %2, %arg0, %arg2 mask = %arg4 {aShift, ctaGroup = #nvvm.cta_group<cta_2>, kind = #nvvm.tcgen05_mma_kind<i8>} : (!llvm.ptr<6>, !llvm.ptr<6>, i64, i32, i1, vector<8xi32>)
    nvvm.tcgen05.mma.sp.block_scale %arg6, %arg1, %arg1, %arg0, %arg2, %arg6, %arg6, %arg6 {blockScale = #nvvm.tcgen05_mma_block_scale<block32>, ctaGroup = #nvvm.cta_group<cta_1>, kind = #nvvm.block_scale_kind<mxf4>} : (!llvm.ptr<6>, i64, i64, i32, i1, !llvm.ptr<6>, !llvm.ptr<6>, !llvm.ptr<6>)
    nvvm.tcgen05.mma.ws %arg6, %arg1, %arg1, %arg0, %arg2, %arg1 {collectorBBuffer = #nvvm.tcgen05_mma_collectorb<b2>, kind = #nvvm.tcgen05_mma_kind<tf32>} : (!llvm.ptr<6>, i64, i64, i32, i1, i64)
    llvm.return
  }
}

