// RUN: gpuir-opt %s --convert-linalg-to-loops --verify-results | FileCheck %s --check-prefixes=ALL,FOR
// RUN: gpuir-opt %s --convert-linalg-to-parallel-loops --verify-results | FileCheck %s --check-prefixes=ALL,PARALLEL
// RUN: gpuir-opt %s --convert-linalg-to-affine-loops --verify-results | FileCheck %s --check-prefixes=ALL,AFFINE

// ALL-LABEL: @product(
// FOR-COUNT-3: scf.for
// PARALLEL: scf.parallel (%{{.*}}, %{{.*}}) =
// PARALLEL-NEXT: scf.for
// AFFINE-COUNT-3: affine.for
// ALL-COUNT-3: .load
// ALL-NEXT: arith.muli
// ALL-NEXT: arith.addi
// ALL-NEXT: .store %{{.*}}, %arg2
func.func @product(%a: memref<2x?xi32>, %b: memref<?x3xi32>, %c: memref<2x3xi32>) {
  linalg.matmul ins(%a, %b : memref<2x?xi32>, memref<?x3xi32>) outs(%c : memref<2x3xi32>)
  return
}

// ALL-LABEL: @window(
// ALL: %[[AT:.*]] = affine.apply
// ALL-NEXT: .load %arg0[%[[AT]]]
func.func @window(%image: memref<5xi32>, %filter: memref<3xi32>, %out: memref<3xi32>) {
  linalg.conv_1d ins(%image, %filter : memref<5xi32>, memref<3xi32>) outs(%out : memref<3xi32>)
  return
}

// ALL-LABEL: @numbers(
// ALL: {{(scf.for |scf.parallel \(|affine.for )}}%[[I:arg[0-9]+]]
// ALL-NEXT: .store %[[I]], %arg0[%[[I]]]
func.func @numbers(%out: memref<?xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : memref<?xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}
