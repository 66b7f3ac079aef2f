// RUN: gpuir-opt %s --convert-vector-to-gpu --canonicalize | FileCheck %s

#plain = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

#transposed = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

// CHECK-LABEL: @loop(
// CHECK: gpu.subgroup_mma_constant_matrix
// CHECK-NEXT: scf.for {{.*}} -> (!gpu.mma_matrix<16x16xf16, "COp">) {
// CHECK-NEXT: load_matrix %arg0{{.*}} {leadDimension = 64 : index} {{.*}}"AOp"
// CHECK-NEXT: load_matrix %arg1{{.*}} {leadDimension = 64 : index, transpose} {{.*}}"BOp"
// CHECK-NEXT: gpu.subgroup_mma_compute
// CHECK: load_matrix %arg3[%c0] {leadDimension = 0 : index}
// CHECK-NEXT: gpu.subgroup_mma_elementwise addf
// CHECK-NEXT: gpu.subgroup_mma_store_matrix
func.func @loop(%a: memref<16x64xf16>, %b: memref<16x64xf16>, %c: memref<16x16xf16>, %bias: memref<16xf16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f16
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant dense<0.0> : vector<16x16xf16>
  %sum = scf.for %k = %c0 to %c64 step %c16 iter_args(%acc = %zero) -> vector<16x16xf16> {
    %x = vector.transfer_read %a[%c0, %k], %pad {in_bounds = [true, true]} : memref<16x64xf16>, vector<16x16xf16>
    %y = vector.transfer_read %b[%c0, %k], %pad {in_bounds = [true, true]} : memref<16x64xf16>, vector<16x16xf16>
    %z = vector.contract #transposed %x, %y, %acc : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
    scf.yield %z : vector<16x16xf16>
  }
  %rows = vector.transfer_read %bias[%c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(j) -> (0, j)>} : memref<16xf16>, vector<16x16xf16>
  %biased = arith.addf %sum, %rows : vector<16x16xf16>
  vector.transfer_write %biased, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  return
}

// CHECK-LABEL: @bytes(
// CHECK: gpu.subgroup_mma_compute {{.*}}<16x16xui8, "AOp">, !gpu.mma_matrix<16x16xsi8, "BOp">
func.func @bytes(%a: memref<16x16xi8>, %b: memref<16x16xi8>, %c: memref<16x16xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i8
  %zero = arith.constant dense<0> : vector<16x16xi32>
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
  %y = vector.transfer_read %b[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
  %u = arith.extui %x : vector<16x16xi8> to vector<16x16xi32>
  %s = arith.extsi %y : vector<16x16xi8> to vector<16x16xi32>
  %z = vector.contract #plain %u, %s, %zero : vector<16x16xi32>, vector<16x16xi32> into vector<16x16xi32>
  vector.transfer_write %z, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xi32>, memref<16x16xi32>
  return
}

// The instructions only add.
// CHECK-LABEL: @maximum(
// CHECK-NOT: gpu.
// CHECK: #vector.kind<maxnumf>
func.func @maximum(%a: memref<16x16xf16>, %b: memref<16x16xf16>, %c: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f16
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  %y = vector.transfer_read %b[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  %acc = vector.transfer_read %c[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  %z = vector.contract {
    indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maxnumf>
  } %x, %y, %acc : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
  vector.transfer_write %z, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  return
}

// One matrix cannot have the layouts of both factors.
// CHECK-LABEL: @square(
// CHECK-NOT: gpu.
func.func @square(%a: memref<16x16xf16>, %c: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f16
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  %acc = vector.transfer_read %c[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  %z = vector.contract #plain %x, %x, %acc : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
  vector.transfer_write %z, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  return
}

// The transposed read stays ahead of the write.
// CHECK-LABEL: @overwritten(
// CHECK: vector.transfer_read {{.*}}permutation_map
// CHECK-NEXT: vector.transfer_write %arg2
func.func @overwritten(%a: memref<16x16xf16>, %b: memref<16x16xf16>, %v: vector<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f16
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  vector.transfer_write %v, %a[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  %y = vector.transpose %x, [1, 0] : vector<16x16xf16> to vector<16x16xf16>
  vector.transfer_write %y, %b[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  return
}
