// REQUIRES: codegen
// RUN: rm -rf %t && mkdir -p %t/tmp && cd %t
// RUN: cc -shared -fPIC -DCUDA=0 %S/../running/Inputs/driver.c -o hip.so
// RUN: env GPUIR_DRIVER=./hip.so TMPDIR=%t/tmp gpuir run %s --target gfx90a -- one --two > log 2>&1 || echo "status $?" >> log
// RUN: FileCheck %s < log && test -z "$(ls -A tmp)"
// CHECK: hipModuleLaunchKernel
// CHECK: status 3

// RUN: gpuir compile %s -t gfx90a,sm_90 --emit exe -o exe -q && test "$(ls -A exe | xargs)" = "run.gfx90a run.sm_90"
// RUN: env GPUIR_DRIVER=./hip.so exe/run.gfx90a one --two > log 2>&1 || echo "status $?" >> log
// RUN: FileCheck %s < log

// IR that is already compiled gives the object for the chip.
// RUN: gpuir compile %s -t gfx90a,sm_90 --emit mlir -q && gpuir compile run.binary.mlir -t sm_90 --emit host-object -q
// RUN: llvm-strings run.binary.sm_90.o | FileCheck %s --check-prefix=OBJECT --implicit-check-not=amdhsa
// RUN: not gpuir run run.binary.mlir -t sm_80 2>&1 | FileCheck %s --check-prefix=ABSENT
// OBJECT: .nv.info
// ABSENT: error: 'gpu.binary' op has no object for sm_80
func.func @main(%count: i32, %arguments: !llvm.ptr) -> i32 {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.terminator
  }
  return %count : i32
}
