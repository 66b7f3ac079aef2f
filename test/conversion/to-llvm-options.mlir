// RUN: gpuir-opt %s --finalize-memref-to-llvm="use-aligned-alloc" | FileCheck %s --check-prefix=ALIGNED
// RUN: gpuir-opt %s --finalize-memref-to-llvm="use-generic-functions" | FileCheck %s --check-prefix=GENERIC
// RUN: gpuir-opt %s --convert-math-to-llvm="approximate-log1p=false" | FileCheck %s --check-prefix=EXACT
// RUN: gpuir-opt %s --convert-to-llvm="filter-dialects=math" | FileCheck %s --check-prefix=FILTERED

// ALIGNED:       %[[ALIGNMENT:.*]] = llvm.mlir.constant(64 : index)
// ALIGNED:       llvm.call @aligned_alloc(%[[ALIGNMENT]],
// ALIGNED:       llvm.call @free(
// GENERIC:       llvm.call @_mlir_memref_to_llvm_alloc(
// GENERIC:       llvm.call @_mlir_memref_to_llvm_free(
// EXACT:         math.log1p
// EXACT-NEXT:    llvm.intr.sqrt
// FILTERED:      func.func @scratch
// FILTERED-NEXT: memref.alloc()
// FILTERED:      llvm.intr.log(
func.func @scratch(%x: f32) {
  %cell = memref.alloc() {alignment = 64} : memref<f32>
  %log = math.log1p %x : f32
  %root = math.sqrt %log : f32
  memref.store %root, %cell[] : memref<f32>
  memref.dealloc %cell : memref<f32>
  return
}
