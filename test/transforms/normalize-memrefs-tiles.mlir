// RUN: gpuir-opt %s --normalize-memrefs | FileCheck %s

#tiled = affine_map<(i, j) -> (i floordiv 4, j, i mod 4)>

// CHECK: #map = affine_map<(d0, d1) -> (d0 ceildiv 4)>
// CHECK-NEXT: #map1 = affine_map<(d0, d1) -> (4)>
// CHECK-NEXT: #map2 = affine_map<(d0) -> (d0)>
// CHECK-NEXT: #map3 = affine_map<(d0) -> (1)>
// CHECK-NEXT: #map4 = affine_map<() -> (1)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func private @takes(
// CHECK-SAME: memref<3x2x4xf32>, memref<4xf32, strided<[?]>>)
func.func private @takes(memref<10x2xf32, #tiled>, memref<4xf32, strided<[?]>>)

// CHECK-LABEL: func.func @dynamic(
// CHECK-SAME: %[[ARG0:.*]]: index, %[[ARG1:.*]]: f32) {
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply #map(%[[ARG0]], %[[C2]])
// CHECK-NEXT: %[[APPLY_1:.*]] = affine.apply #map1(%[[ARG0]], %[[C2]])
// CHECK-NEXT: %[[ALLOC:.*]] = memref.alloc(%[[APPLY]], %[[APPLY_1]]) : memref<?x2x?xf32>
// CHECK-NEXT: %[[ALLOC_0:.*]] = memref.alloc() : memref<4xi32>
// CHECK-NEXT: affine.for %[[ARG2:.*]] = 0 to %[[ARG0]] {
// CHECK-NEXT: %[[APPLY_2:.*]] = affine.apply #map2(%[[ARG2]])
// CHECK-NEXT: %[[APPLY_3:.*]] = affine.apply #map3(%[[ARG2]])
// CHECK-NEXT: affine.store %[[ARG1]], %[[ALLOC]][%[[ARG2]] floordiv 4, 1, %[[ARG2]] mod 4] : memref<?x2x?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %[[APPLY_4:.*]] = affine.apply #map4()
// CHECK-NEXT: affine.dma_wait %[[ALLOC_0]][3], %[[ARG0]] : memref<4xi32>
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @dynamic(%rows: index, %x: f32) {
  %m = memref.alloc(%rows) : memref<?x2xf32, #tiled>
  %tag = memref.alloc() : memref<2xi32, strided<[3]>>
  affine.for %i = 0 to %rows {
    affine.store %x, %m[%i, 1] : memref<?x2xf32, #tiled>
  }
  affine.dma_wait %tag[1], %rows : memref<2xi32, strided<[3]>>
  return
}
