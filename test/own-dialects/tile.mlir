// The example's gpuir.toml loads the dialect, and its effects let cse merge the loads.
// RUN: gpuir-opt %S/../../examples/tile/square.mlir --cse --verify-roundtrip | FileCheck %s
// CHECK: %tile = tile.load %arg0[%arg1, %arg1] : memref<64x64xf32> -> <16, f32>
// CHECK-NEXT: %0 = tile.mul %tile, %tile : <16, f32>
// CHECK-NEXT: tile.store %0 to %arg0[%arg1, %arg1] as<column_major> : <16, f32>, memref<64x64xf32>

// RUN: gpuir-opt %s --dialect-file %S/../../examples/tile/tile.ops --split-input-file --verify-diagnostics
// RUN: gpuir-opt --dialect-file %S/../../examples/tile/tile.ops --show-dialects | FileCheck %s --check-prefix=LIST
// LIST: tensor,tile,ub

func.func @wrong_matrix(%m: memref<4xf32>, %i: index) {
  // expected-error@+1 {{'tile.load' op operand #0 must be 2-D memref of f16 or f32, but got 'memref<4xf32>'}}
  %0 = tile.load %m[%i, %i] : memref<4xf32> -> <16, f32>
  return
}

// -----

func.func @wrong_name(%t: !tile.block<8, f16>) {
  // expected-error@+1 {{custom op 'tile.sub' is unknown}}
  %0 = tile.sub %t, %t : <8, f16>
  return
}
