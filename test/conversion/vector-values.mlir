// Each way of lowering computes the same values: `main` exits with 0 only if all checks hold.
// RUN: for strategy in dot/eltwise outerproduct/shuffle1d parallelarith/shuffle16x16; do for first in --cse --canonicalize; do \
// RUN:   gpuir-opt %s $first \
// RUN:     --convert-vector-to-llvm="vector-contract-lowering=${strategy/\// vector-transpose-lowering=}" \
// RUN:     --convert-to-llvm --reconcile-unrealized-casts | gpuir-translate --mlir-to-llvmir | lli || exit 1; done; done

func.func @product(%a: vector<2x3xi32>, %b: vector<3x2xi32>, %c: vector<2x2xi32>) -> vector<4xi32> {
  %0 = vector.contract {iterator_types = ["parallel", "parallel", "reduction"],
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (n, m)>]}
      %a, %b, %c : vector<2x3xi32>, vector<3x2xi32> into vector<2x2xi32>
  %1 = vector.shape_cast %0 : vector<2x2xi32> to vector<4xi32>
  return %1 : vector<4xi32>
}

func.func @column(%start: i32) -> vector<4xi32> {
  %lanes = vector.step : vector<256xindex>
  %numbers = arith.index_cast %lanes : vector<256xindex> to vector<256xi32>
  %starts = vector.broadcast %start : i32 to vector<256xi32>
  %flat = arith.addi %numbers, %starts : vector<256xi32>
  %square = vector.shape_cast %flat : vector<256xi32> to vector<16x16xi32>
  %turned = vector.transpose %square, [1, 0] : vector<16x16xi32> to vector<16x16xi32>
  %box = vector.extract_strided_slice %turned {offsets = [5, 11], sizes = [2, 2], strides = [1, 1]}
      : vector<16x16xi32> to vector<2x2xi32>
  %result = vector.shape_cast %box : vector<2x2xi32> to vector<4xi32>
  return %result : vector<4xi32>
}

func.func @tail(%first: index) -> vector<4xi32> {
  %buffer = memref.alloca() : memref<6xi32>
  %zero = arith.constant 0 : index
  %values = arith.constant dense<[10, 11, 12, 13, 14, 15]> : vector<6xi32>
  vector.store %values, %buffer[%zero] : memref<6xi32>, vector<6xi32>
  %pad = arith.constant -1 : i32
  %result = vector.transfer_read %buffer[%first], %pad : memref<6xi32>, vector<4xi32>
  return %result : vector<4xi32>
}

func.func @differences(%a: vector<4xi32>, %b: vector<4xi32>, %so_far: i32) -> i32 {
  %0 = arith.cmpi ne, %a, %b : vector<4xi32>
  %1 = arith.extui %0 : vector<4xi1> to vector<4xi32>
  %2 = vector.reduction <add>, %1, %so_far : vector<4xi32> into i32
  return %2 : i32
}

func.func @main() -> i32 {
  %none = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %b = arith.constant dense<[[7, 8], [9, 10], [11, 12]]> : vector<3x2xi32>
  %c = arith.constant dense<[[100, 200], [300, 400]]> : vector<2x2xi32>
  %product = call @product(%a, %b, %c) : (vector<2x3xi32>, vector<3x2xi32>, vector<2x2xi32>) -> vector<4xi32>
  %known_product = arith.constant dense<[158, 339, 364, 554]> : vector<4xi32>
  %0 = call @differences(%product, %known_product, %none) : (vector<4xi32>, vector<4xi32>, i32) -> i32

  %start = arith.constant 1000 : i32
  %column = call @column(%start) : (i32) -> vector<4xi32>
  %known_column = arith.constant dense<[1181, 1197, 1182, 1198]> : vector<4xi32>
  %1 = call @differences(%column, %known_column, %0) : (vector<4xi32>, vector<4xi32>, i32) -> i32

  %three = arith.constant 3 : index
  %tail = call @tail(%three) : (index) -> vector<4xi32>
  %known_tail = arith.constant dense<[13, 14, 15, -1]> : vector<4xi32>
  %2 = call @differences(%tail, %known_tail, %1) : (vector<4xi32>, vector<4xi32>, i32) -> i32
  return %2 : i32
}
