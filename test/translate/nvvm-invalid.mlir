// RUN: not gpuir-translate --mlir-to-llvmir %s --split-input-file 2>&1 | FileCheck %s

llvm.func @size_known_only_at_run_time(%map: !llvm.ptr, %size: i32) {
  // CHECK: error: 'nvvm.fence.proxy.acquire' op needs a constant as its operand 'size'
  nvvm.fence.proxy.acquire <gpu> %map, %size
  llvm.return
}

// -----

llvm.func @register_of_another_width() -> i64 {
  // CHECK: error: 'nvvm.read.ptx.sreg.tid.x' op reads a register of type 'i32'
  %0 = nvvm.read.ptx.sreg.tid.x : i64
  llvm.return %0 : i64
}

// -----

llvm.func @bytes_times_nibbles(%i: i32) {
  // CHECK: error: 'nvvm.mma.sync' op has a combination of attributes and types for which LLVM has no intrinsic
  %0 = nvvm.mma.sync A[%i] B[%i] C[%i, %i] {intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s4>, shape = #nvvm.shape<m = 8, n = 8, k = 16>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

llvm.func @dropped_predicate(%barrier: !llvm.ptr<3>, %count: i32, %leader: i1) {
  // CHECK: error: 'nvvm.mbarrier.init' op has a predicate, which no intrinsic takes
  nvvm.mbarrier.init %barrier, %count, predicate = %leader : !llvm.ptr<3>, i32, i1
  llvm.return
}
