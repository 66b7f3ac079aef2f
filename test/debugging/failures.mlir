// An op that is left behind is blamed, not its casts.
// RUN: not gpuir-opt %s --convert-gpu-to-nvvm --reconcile-unrealized-casts --nvvm-attach-target --gpu-module-to-binary=format=llvm 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LEFT --implicit-check-not=error:{{.*}}unrealized
// LEFT: failures.mlir:[[#@LINE+7]]:10: error: cannot be converted to LLVM IR: {{.*}} affine.apply
// LEFT: note: the pass 'lower-affine' lowers 'affine.apply'
// LEFT: note: in the pass 'gpu-module-to-binary'
gpu.module @m {
  gpu.func @k(%m: memref<64xi32>, %x: i32) kernel {
    %0 = gpu.thread_id x
    // Not uniform, so that convert-gpu-to-nvvm can be made to fail.
    %1 = affine.apply affine_map<(d0) -> (d0 mod 64)>(%0)
    // REDUCE %2 = gpu.all_reduce add %x {} : (i32) -> i32
    memref.store %x, %m[%1] : memref<64xi32>
    gpu.return
  }
}

// RUN: sed 's,// REDUCE,,; /RUN/d' %s > %t.mlir
// RUN: not gpuir-opt %t.mlir -p 'builtin.module(lower-affine,gpu.module(convert-gpu-to-nvvm{index-bitwidth=32}))' \
// RUN:   --mlir-pass-pipeline-crash-reproducer=%t.whole 2>&1 | FileCheck %s --check-prefix=FAILED
// FAILED: note: in the pass 'convert-gpu-to-nvvm'
// FAILED: error: Failures have been detected while processing an MLIR pass pipeline
// FAILED: note: Pipeline failed while executing [`ConvertGpuOpsToNVVMOps` on 'gpu.module' operation: @m]: reproducer generated at `{{.*}}.whole`
// RUN: cat %t.whole | FileCheck %s --check-prefix=WHOLE
// WHOLE: affine.apply
// WHOLE: mlir_reproducer: {
// WHOLE-NEXT: pipeline: "builtin.module(lower-affine,gpu.module(convert-gpu-to-nvvm{{.*}}index-bitwidth=32
// WHOLE-NEXT: disable_threading: false,
// WHOLE-NEXT: verify_each: true

// RUN: not gpuir-opt %t.whole --run-reproducer --mlir-pass-pipeline-crash-reproducer=%t.local --mlir-pass-pipeline-local-reproducer
// RUN: cat %t.local | FileCheck %s --check-prefix=LOCAL
// LOCAL: arith.remsi
// LOCAL: pipeline: "builtin.module(gpu.module(convert-gpu-to-nvvm{

// A run that succeeds writes one only if it is asked to.
// RUN: rm -f %t.none
// RUN: gpuir-opt %s --lower-affine --mlir-pass-pipeline-crash-reproducer=%t.none --mlir-generate-reproducer=%t.always -o %t.lowered
// RUN: test ! -e %t.none
// RUN: gpuir-opt %t.always --run-reproducer | diff - %t.lowered

// RUN: (echo 'func.func @long() {'; for i in $(seq 500); do echo gpu.barrier; done; echo 'return }') \
// RUN:   | not gpuir-opt --verify-lowered 2>&1 | FileCheck %s --check-prefix=CAPPED
// CAPPED: ... and 463 more lines
// REQUIRES: codegen
