// RUN: gpuir-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @arithmetic
func.func @arithmetic(%m: vector<3x5xf32>, %v: vector<5xf32>, %w: vector<3xf32>, %s: f32) {
  // CHECK: vector.fma %arg1, %arg1, %arg1 : vector<5xf32>
  %0 = vector.fma %v, %v, %v : vector<5xf32>
  // CHECK: vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 {note} : vector<3x5xf32>, vector<5xf32> into vector<3xf32>
  %1 = vector.contract {iterator_types = ["parallel", "reduction"], note,
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
      %m, %v, %w : vector<3x5xf32>, vector<5xf32> into vector<3xf32>
  // CHECK: vector.outerproduct %arg2, %arg1, %arg0 {kind = #vector.kind<maxnumf>} : vector<3xf32>, vector<5xf32>
  %2 = vector.outerproduct %w, %v, %m {kind = #vector.kind<maxnumf>} : vector<3xf32>, vector<5xf32>
  // CHECK: vector.reduction <mul>, %arg1, %arg3 fastmath<reassoc> : vector<5xf32> into f32
  %3 = vector.reduction <mul>, %v, %s fastmath<reassoc> : vector<5xf32> into f32
  // CHECK: vector.multi_reduction <minimumf>, %arg0, %arg1 [0] : vector<3x5xf32> to vector<5xf32>
  %4 = vector.multi_reduction <minimumf>, %m, %v [0] : vector<3x5xf32> to vector<5xf32>
  // CHECK: vector.scan <add>, %arg0, %arg2 {inclusive = true, reduction_dim = 1 : i64} : vector<3x5xf32>, vector<3xf32>
  %5:2 = vector.scan <add>, %m, %w {reduction_dim = 1, inclusive = true} : vector<3x5xf32>, vector<3xf32>
  return
}

// CHECK-LABEL: @elements
func.func @elements(%m: vector<3x6xi8>, %s: i8, %i: index, %long: vector<[8]xi8>) {
  // CHECK: vector.extract %arg0[2, %arg2] : i8 from vector<3x6xi8>
  %0 = vector.extract %m[2, %i] : i8 from vector<3x6xi8>
  // CHECK: vector.insert %arg1, %arg0 [-1, 5] : i8 into vector<3x6xi8>
  %1 = vector.insert %s, %m[-1, 5] : i8 into vector<3x6xi8>
  // CHECK: %2 = vector.from_elements %arg1, %0 : vector<2xi8>
  %2 = vector.from_elements %s, %0 : vector<2xi8>
  // CHECK: %3:2 = vector.to_elements %2 : vector<2xi8>
  %3:2 = vector.to_elements %2 : vector<2xi8>
  // CHECK: vector.extract_strided_slice %arg0 {offsets = [1], sizes = [2], strides = [1]} : vector<3x6xi8> to vector<2x6xi8>
  %4 = vector.extract_strided_slice %m {offsets = [1], sizes = [2], strides = [1]} : vector<3x6xi8> to vector<2x6xi8>
  // CHECK: vector.insert_strided_slice %2, %arg0 {offsets = [2, 4], strides = [1]} : vector<2xi8> into vector<3x6xi8>
  %5 = vector.insert_strided_slice %2, %m {offsets = [2, 4], strides = [1]} : vector<2xi8> into vector<3x6xi8>
  // CHECK: vector.scalable.insert %2, %arg3[6] : vector<2xi8> into vector<[8]xi8>
  %6 = vector.scalable.insert %2, %long[6] : vector<2xi8> into vector<[8]xi8>
  // CHECK: vector.scalable.extract %arg3[4] : vector<[4]xi8> from vector<[8]xi8>
  %7 = vector.scalable.extract %long[4] : vector<[4]xi8> from vector<[8]xi8>
  // CHECK: %vscale = vector.vscale
  %8 = vector.vscale
  // CHECK: vector.step : vector<[2]xindex>
  %9 = vector.step : vector<[2]xindex>
  return
}

// CHECK-LABEL: @rearranging
func.func @rearranging(%m: vector<3x6xi8>, %row: vector<1xi8>) {
  // CHECK: vector.broadcast %arg1 : vector<1xi8> to vector<2x[4]xi8>
  %0 = vector.broadcast %row : vector<1xi8> to vector<2x[4]xi8>
  // CHECK: vector.shuffle %arg0, %arg0 [5, -1] : vector<3x6xi8>, vector<3x6xi8>
  %1 = vector.shuffle %m, %m [5, -1] : vector<3x6xi8>, vector<3x6xi8>
  // CHECK: vector.interleave %1, %1 : vector<2x6xi8> -> vector<2x12xi8>
  %2 = vector.interleave %1, %1 : vector<2x6xi8> -> vector<2x12xi8>
  // CHECK: %res1, %res2 = vector.deinterleave %arg0 : vector<3x6xi8> -> vector<3x3xi8>
  %3:2 = vector.deinterleave %m : vector<3x6xi8> -> vector<3x3xi8>
  // CHECK: vector.transpose %arg0, [1, 0] : vector<3x6xi8> to vector<6x3xi8>
  %4 = vector.transpose %m, [1, 0] : vector<3x6xi8> to vector<6x3xi8>
  // CHECK: vector.shape_cast %arg0 : vector<3x6xi8> to vector<18xi8>
  %5 = vector.shape_cast %m : vector<3x6xi8> to vector<18xi8>
  // CHECK: vector.bitcast %arg0 : vector<3x6xi8> to vector<3x3xf16>
  %6 = vector.bitcast %m : vector<3x6xi8> to vector<3x3xf16>
  return
}

// CHECK-LABEL: @memory
func.func @memory(%buffer: memref<7x9xf32>, %i: index, %pad: f32, %offsets: vector<4xi32>) {
  // CHECK: %0 = vector.create_mask %arg1 : vector<4xi1>
  %lanes = vector.create_mask %i : vector<4xi1>
  // CHECK: %1 = vector.constant_mask [2, 1] : vector<3x2xi1>
  %box = vector.constant_mask [2, 1] : vector<3x2xi1>
  // CHECK: %2 = vector.transfer_read %arg0[%arg1, %arg1], %arg2, %1 {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<7x9xf32>, vector<2x3xf32>
  %0 = vector.transfer_read %buffer[%i, %i], %pad, %box {permutation_map = affine_map<(a, b) -> (b, a)>, in_bounds = [false, false]}
      : memref<7x9xf32>, vector<2x3xf32>
  // CHECK: %3 = vector.load %arg0[%arg1, %arg1] {alignment = 16 : i64} : memref<7x9xf32>, vector<4xf32>
  %row = vector.load %buffer[%i, %i] {alignment = 16, nontemporal = false} : memref<7x9xf32>, vector<4xf32>
  // CHECK: vector.mask %0 { vector.transfer_write %3, %arg0[%arg1, %arg1] {in_bounds = [true]} : vector<4xf32>, memref<7x9xf32> } : vector<4xi1>
  vector.mask %lanes {
    vector.transfer_write %row, %buffer[%i, %i] {in_bounds = [true]} : vector<4xf32>, memref<7x9xf32>
  } : vector<4xi1>
  // CHECK: vector.mask %0, %3 { vector.yield %3 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %1 = vector.mask %lanes, %row { vector.yield %row : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  // CHECK: vector.expandload %arg0[%arg1, %arg1], %0, %3 : memref<7x9xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %2 = vector.expandload %buffer[%i, %i], %lanes, %row : memref<7x9xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK: vector.maskedstore %arg0[%arg1, %arg1], %0, %3 : memref<7x9xf32>, vector<4xi1>, vector<4xf32>
  vector.maskedstore %buffer[%i, %i], %lanes, %row : memref<7x9xf32>, vector<4xi1>, vector<4xf32>
  // CHECK: vector.scatter %arg0[%arg1, %arg1] [%arg3], %0, %3 : memref<7x9xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  vector.scatter %buffer[%i, %i][%offsets], %lanes, %row : memref<7x9xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  // CHECK: vector.type_cast %arg0 : memref<7x9xf32> to memref<7xvector<9xf32>>
  %3 = vector.type_cast %buffer : memref<7x9xf32> to memref<7xvector<9xf32>>
  // CHECK: vector.print %arg2 : f32 punctuation <comma>
  vector.print %pad : f32 punctuation <comma>
  // CHECK: vector.print str "done"
  vector.print str "done"
  return
}
