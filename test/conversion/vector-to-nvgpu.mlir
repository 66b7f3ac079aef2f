// RUN: gpuir-opt %s --convert-vector-to-gpu=use-nvgpu --verify-results --inputs=3 | FileCheck %s

#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

// CHECK-LABEL: @plain(
// CHECK: nvgpu.ldmatrix {{.*}} {numTiles = 4 : i32, transpose = false}
// CHECK: nvgpu.ldmatrix {{.*}} {numTiles = 2 : i32, transpose = true}
// CHECK: nvgpu.mma.sync{{.*}} {mmaShape = [16, 8, 16]}
// CHECK-COUNT-2: vector.store
func.func @plain(%in: memref<16x16xi8>, %out: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
      workgroup(%tile: memref<16x16xf16, #gpu.address_space<workgroup>>) {
    %pad = arith.constant 0.0 : f16
    %c8 = arith.constant 8 : index
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      %byte = arith.constant 0 : i8
      %bytes = vector.transfer_read %in[%c0, %c0], %byte {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
      %small = arith.trunci %bytes : vector<16x16xi8> to vector<16x16xi3>
      %numbers = arith.sitofp %small : vector<16x16xi3> to vector<16x16xf16>
      vector.transfer_write %numbers, %tile[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16, #gpu.address_space<workgroup>>
    }
    gpu.barrier
    %zero = arith.constant dense<1.0> : vector<16x8xf16>
    %x = vector.transfer_read %tile[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<16x16xf16>
    %y = vector.transfer_read %tile[%c0, %c8], %pad {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<8x16xf16>
    %z = vector.contract #product %x, %y, %zero : vector<16x16xf16>, vector<8x16xf16> into vector<16x8xf16>
    vector.transfer_write %z, %out[%c0, %c0] {in_bounds = [true, true]} : vector<16x8xf16>, memref<16x16xf16>
    gpu.terminator
  }
  return
}

// The tiles of a transposed left factor still count downwards, and a repeated row is loaded by element.
// CHECK-LABEL: @transposed_left(
// CHECK: nvgpu.ldmatrix {{.*}} {numTiles = 4 : i32, transpose = true}
// CHECK-COUNT-4: memref.load
func.func @transposed_left(%in: memref<16x16xi8>, %out: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
      workgroup(%tile: memref<16x16xf16, #gpu.address_space<workgroup>>) {
    %pad = arith.constant 0.0 : f16
    %c8 = arith.constant 8 : index
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      %byte = arith.constant 0 : i8
      %bytes = vector.transfer_read %in[%c0, %c0], %byte {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
      %small = arith.trunci %bytes : vector<16x16xi8> to vector<16x16xi3>
      %numbers = arith.sitofp %small : vector<16x16xi3> to vector<16x16xf16>
      vector.transfer_write %numbers, %tile[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16, #gpu.address_space<workgroup>>
    }
    gpu.barrier
    %zero = arith.constant dense<1.0> : vector<16x8xf16>
    %x = vector.transfer_read %tile[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<16x16xf16>
    %y = vector.transfer_read %tile[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (0, j)>} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<8x16xf16>
    %z = vector.contract #product %x, %y, %zero : vector<16x16xf16>, vector<8x16xf16> into vector<16x8xf16>
    vector.transfer_write %z, %out[%c0, %c0] {in_bounds = [true, true]} : vector<16x8xf16>, memref<16x16xf16>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @slices(
// CHECK: vector.extract_strided_slice {{.*}} {offsets = [2, 0], sizes = [2, 2]
// CHECK: vector.shuffle {{.*}} [1, 3]
// CHECK: vector.extract_strided_slice {{.*}} {offsets = [2, 0], sizes = [2, 2]
func.func @slices(%in: memref<16x16xi8>, %out: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
      workgroup(%tile: memref<16x16xf16, #gpu.address_space<workgroup>>) {
    %pad = arith.constant 0.0 : f16
    %c8 = arith.constant 8 : index
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      %byte = arith.constant 0 : i8
      %bytes = vector.transfer_read %in[%c0, %c0], %byte {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
      %small = arith.trunci %bytes : vector<16x16xi8> to vector<16x16xi3>
      %numbers = arith.sitofp %small : vector<16x16xi3> to vector<16x16xf16>
      vector.transfer_write %numbers, %tile[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16, #gpu.address_space<workgroup>>
    }
    gpu.barrier
    %x = vector.transfer_read %tile[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<16x16xf16>
    %across = vector.transfer_read %tile[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<16x16xf16>
    %down = vector.transfer_read %tile[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<16x16xf16>
    %y0 = vector.extract_strided_slice %across {offsets = [8, 0], sizes = [8, 16], strides = [1, 1]} : vector<16x16xf16> to vector<8x16xf16>
    %y1 = vector.extract_strided_slice %down {offsets = [8, 0], sizes = [8, 16], strides = [1, 1]} : vector<16x16xf16> to vector<8x16xf16>
    %acc = vector.extract_strided_slice %down {offsets = [0, 8], sizes = [16, 8], strides = [1, 1]} : vector<16x16xf16> to vector<16x8xf16>
    %z0 = vector.contract #product %x, %y0, %acc : vector<16x16xf16>, vector<8x16xf16> into vector<16x8xf16>
    %z1 = vector.contract #product %x, %y1, %z0 : vector<16x16xf16>, vector<8x16xf16> into vector<16x8xf16>
    vector.transfer_write %z1, %out[%c0, %c0] {in_bounds = [true, true]} : vector<16x8xf16>, memref<16x16xf16>
    gpu.terminator
  }
  return
}
