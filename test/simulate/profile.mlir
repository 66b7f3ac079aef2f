// RUN: gpuir run %s --simulate --profile --target sm_90 | FileCheck %s --check-prefixes=CHECK,NV
// RUN: gpuir run %s --simulate --profile --target gfx1100 | FileCheck %s --check-prefixes=CHECK,RDNA
// RUN: gpuir run %s --simulate --profile --target gfx942 | FileCheck %s --check-prefixes=CHECK,CDNA
// RUN: gpuir run %s --simulate --profile --target sm_90 --format json | FileCheck %s --check-prefix=JSON
// RUN: not gpuir run %s --profile --target sm_90 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: --profile{{.*}} need --simulate
// JSON: "bank_conflicts": 992,
// JSON: "ops": [
// JSON-NEXT: "memref.load"

!tile = memref<32x32xf32, #gpu.address_space<workgroup>>
!padded = memref<32x33xf32, #gpu.address_space<workgroup>>
// CHECK: line op transactions ideal shared requests bank conflicts branches divergent
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1.0 : f32
  %data = gpu.alloc() : memref<32x32xf32>
  %wide = gpu.alloc() : memref<32x128xf32>
  gpu.memset %data, %one : memref<32x32xf32>, f32
  gpu.memset %wide, %one : memref<32x128xf32>, f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%sx = %c32, %sy = %c32, %sz = %c1)
      workgroup(%tile: !tile, %padded: !padded) {
    // A row is 4 sectors or one line. A wave of 64 reads two rows.
    // NV-NEXT: profile.mlir:[[@LINE+3]] memref.load 128 128 - - - -
    // RDNA-NEXT: profile.mlir:[[@LINE+2]] memref.load 32 32 - - - -
    // CDNA-NEXT: profile.mlir:[[@LINE+1]] memref.load 32 32 - - - -
    %along = memref.load %data[%y, %x] : memref<32x32xf32>
    // NV-NEXT: memref.load 1024 128 - - - -
    // RDNA-NEXT: memref.load 1024 32 - - - -
    // CDNA-NEXT: memref.load 512 32 - - - -
    %across = memref.load %data[%x, %y] : memref<32x32xf32>
    // CHECK-NEXT: memref.store - - {{32|16}} 0 - -
    memref.store %along, %tile[%y, %x] : !tile
    // CHECK-NEXT: memref.store - - {{32|16}} 0 - -
    memref.store %along, %padded[%y, %x] : !padded
    gpu.barrier
    // Each 32 lanes want 32 words of one bank, until the rows are padded.
    // CHECK-NEXT: memref.load - - {{32|16}} 992 - -
    %column = memref.load %tile[%x, %y] : !tile
    // CHECK-NEXT: memref.load - - {{32|16}} 0 - -
    %cured = memref.load %padded[%x, %y] : !padded
    // All lanes share one word.
    // CHECK-NEXT: memref.load - - {{32|16}} 0 - -
    %same = memref.load %tile[%c0, %c0] : !tile
    // A vector is one access, and the same elements in a loop are four.
    %start = arith.muli %x, %c4 : index
    // NV-NEXT: vector.load 512 512 - - - -
    // RDNA-NEXT: vector.load 128 128 - - - -
    // CDNA-NEXT: vector.load 128 128 - - - -
    %four = vector.load %wide[%y, %start] : memref<32x128xf32>, vector<4xf32>
    // CHECK-NEXT: scf.for - - - - {{[0-9]+}} 0
    scf.for %i = %c0 to %c4 step %c1 {
      %at = arith.addi %start, %i : index
      // NV-NEXT: memref.load 2048 512 - - - -
      // RDNA-NEXT: memref.load 512 128 - - - -
      // CDNA-NEXT: memref.load 512 128 - - - -
      %each = memref.load %wide[%y, %at] : memref<32x128xf32>
    }
    gpu.barrier
    %is_left = arith.cmpi ult, %x, %c4 : index
    // NV-NEXT: scf.if - - - - 32 32
    // RDNA-NEXT: scf.if - - - - 32 32
    // CDNA-NEXT: scf.if - - - - 16 16
    scf.if %is_left {
      // NV-NEXT: memref.atomic_rmw 32 32 - - - -
      // RDNA-NEXT: memref.atomic_rmw 32 32 - - - -
      // CDNA-NEXT: memref.atomic_rmw 32 16 - - - -
      %old = memref.atomic_rmw addf %one, %data[%y, %x] : (f32, memref<32x32xf32>) -> f32
    }
    // Whole waves go one way or the other.
    %is_top = arith.cmpi ult, %y, %c4 : index
    // CHECK-NEXT: scf.if - - - - {{32|16}} 0
    scf.if %is_top {
      %sum = gpu.subgroup_reduce add %along : (f32) -> f32
    }
    // CHECK-NEXT: total
    gpu.terminator
  }
  return
}
