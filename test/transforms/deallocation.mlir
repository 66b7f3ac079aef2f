// RUN: gpuir-opt %s --expand-realloc --verify-results | FileCheck %s --check-prefix=GROW
// RUN: gpuir-opt %s --expand-realloc=emit-deallocs=false --ownership-based-buffer-deallocation --verify-results | FileCheck %s --check-prefix=OWNED
// RUN: gpuir-opt %s --expand-realloc=emit-deallocs=false --ownership-based-buffer-deallocation --canonicalize --buffer-deallocation-simplification --verify-results | FileCheck %s --check-prefix=SIMPLE
// RUN: gpuir-opt %s --expand-realloc=emit-deallocs=false --ownership-based-buffer-deallocation --bufferization-lower-deallocations --verify-results | FileCheck %s --check-prefix=LOWERED
// RUN: gpuir-opt %s --buffer-deallocation-pipeline --convert-bufferization-to-memref --verify-results | FileCheck %s --check-prefix=ALL
!row = memref<4xi32>

// OWNED-LABEL: @two(
// OWNED: bufferization.dealloc (%{{.*}}, %{{.*}}, %{{.*}} :
// SIMPLE-LABEL: @two(
// SIMPLE-COUNT-2: bufferization.dealloc (%{{[a-z_0-9]+}} : memref<4xi32>) if (%true)
// LOWERED-LABEL: @two(
// LOWERED: call @dealloc_helper
// ALL-LABEL: @two(
// ALL-COUNT-2: memref.dealloc %alloc
// ALL-NEXT: return
func.func @two(%m: !row) {
  %0 = memref.alloc() : !row
  %1 = memref.alloc() : !row
  memref.copy %m, %0 : !row to !row
  memref.copy %0, %1 : !row to !row
  memref.copy %1, %m : !row to !row
  return
}

// The caller owns a result, so an argument is returned as a copy.
// OWNED-LABEL: @same(
// OWNED: bufferization.clone %arg0
// ALL-LABEL: @same(
// ALL-NEXT: %[[COPY:.*]] = memref.alloc
// ALL-NEXT: memref.copy %arg0, %[[COPY]]
// ALL-NEXT: return %[[COPY]]
func.func @same(%m: !row) -> !row {
  return %m : !row
}

// GROW-LABEL: @grow(
// GROW: scf.if
// GROW-NEXT: memref.alloc
// GROW: memref.copy
// GROW-NEXT: memref.dealloc
// GROW: } else {
// GROW-NEXT: memref.reinterpret_cast
func.func @grow(%m: !row) -> i32 {
  %c1 = arith.constant 1 : index
  %0 = memref.alloc() : !row
  memref.copy %m, %0 : !row to !row
  %1 = memref.realloc %0 : !row to memref<8xi32>
  %2 = memref.load %1[%c1] : memref<8xi32>
  return %2 : i32
}
