// REQUIRES: codegen
// RUN: gpuir-opt %s --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_80 cubin-format=isa" --verify-results | FileCheck %s
// RUN: gpuir-opt %s --gpu-lower-to-rocdl-pipeline="chip=gfx90a binary-format=isa" --verify-results | FileCheck %s
// CHECK: gpu.binary @masks_kernel

#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @masks(%data: memref<4x4xi32>, %row: memref<8xi32>, %size: i2) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.index_castui %size : i2 to index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %pad = arith.constant 3 : i32
    %others = arith.constant dense<5> : vector<2x2xi32>
    %start = arith.constant dense<[1, 4]> : vector<2xi32>
    %line = vector.create_mask %n : vector<2xi1>
    %square = vector.create_mask %n, %c2 : vector<2x2xi1>
    %cube = vector.create_mask %c2, %c2, %n : vector<2x2x2xi1>
    %a = vector.mask %square, %others { vector.transfer_read %data[%c0, %c1], %pad : memref<4x4xi32>, vector<2x2xi32> }
      : vector<2x2xi1> -> vector<2x2xi32>
    %b = vector.mask %cube { vector.contract #product %a, %a, %others : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32> }
      : vector<2x2x2xi1> -> vector<2x2xi32>
    %c = vector.mask %square { vector.multi_reduction <xor>, %b, %start [1] : vector<2x2xi32> to vector<2xi32> }
      : vector<2x2xi1> -> vector<2xi32>
    %d = vector.mask %square { vector.outerproduct %c, %c, %b : vector<2xi32>, vector<2xi32> } : vector<2x2xi1> -> vector<2x2xi32>
    vector.mask %square { vector.transfer_write %d, %data[%c2, %c0] : vector<2x2xi32>, memref<4x4xi32> } : vector<2x2xi1>
    %e = vector.mask %line {
      vector.gather %row[%c0][%start], %line, %c : memref<8xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
    } : vector<2xi1> -> vector<2xi32>
    %f = vector.mask %line { vector.reduction <add>, %e : vector<2xi32> into i32 } : vector<2xi1> -> i32
    %g = vector.multi_reduction <maxui>, %b, %f [0, 1] : vector<2x2xi32> to i32
    memref.store %g, %row[%c0] : memref<8xi32>
    gpu.terminator
  }
  return
}
