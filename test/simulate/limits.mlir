// RUN: sed 's/@endless(/@main(/' %s | not gpuir run - -t sm_80 --simulate --max-steps 1000 2>&1 | FileCheck %s --check-prefix=STEPS
// STEPS: error: 'cf.br' op is still running after 1000 steps [limit]
func.func @endless() {
  cf.br ^again
^again:
  cf.br ^again
}

// RUN: sed 's/@huge(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=HEAP
// HEAP: error: 'memref.alloc' op allocates 4398046511104 bytes, but the simulator allows 2147483648 at once [limit]
func.func @huge() {
  %m = memref.alloc() : memref<1048576x1048576xf32>
  return
}

// RUN: sed 's/@piling(/@main(/' %s | not gpuir run - -t sm_80 --simulate 2>&1 | FileCheck %s --check-prefix=STACK
// STACK: error: 'memref.alloca' op overflows the thread's stack of 8388608 bytes [limit]
func.func @piling() {
  cf.br ^again
^again:
  %m = memref.alloca() : memref<1024xf32>
  cf.br ^again
}

// RUN: sed 's/@other(/@main(/' %s | not gpuir run - -t sm_80 --simulate --allow-unregistered-dialect 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: error: 'llvm.inline_asm' op {{.*}} [unsupported]
func.func @other() {
  llvm.inline_asm has_side_effects "hlt", "" : () -> ()
  return
}

// RUN: sed 's/@wide(/@main(/' %s | not gpuir run - -t sm_80 --simulate --max-steps 1000 2>&1 | FileCheck %s --check-prefix=GRID
// GRID: error: 'gpu.launch' op is still running after 1000 steps [limit]
func.func @wide() {
  %c1 = arith.constant 1 : index
  %many = arith.constant 1000000000 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %many, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.terminator
  }
  return
}
