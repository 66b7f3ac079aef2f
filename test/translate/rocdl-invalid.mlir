// RUN: not gpuir-translate %s --mlir-to-llvmir --split-input-file 2>&1 | FileCheck %s

// CHECK: has a result of type 'i64', but its intrinsic gives 'i32'
llvm.func @result() -> i64 {
  %0 = rocdl.workitem.id.x : i64
  llvm.return %0 : i64
}

// -----

// CHECK: needs 6 operands, but has 3
llvm.func @count(%x: f32, %c: vector<4xf32>) {
  %0 = rocdl.mfma.f32.4x4x1f32 %x, %x, %c : (f32, f32, vector<4xf32>) -> vector<4xf32>
  llvm.return
}

// -----

// CHECK: operand #0 must be 'vector<4xf16>', but got 'f32'
llvm.func @type(%x: f32, %c: vector<4xf32>, %i: i32) {
  %0 = rocdl.mfma.f32.16x16x16f16 %x, %x, %c, %i, %i, %i : (f32, f32, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
  llvm.return
}

// -----

// CHECK: needs a constant as its operand #3
llvm.func @constant(%buffer: !llvm.ptr<8>, %i: i32) {
  %0 = rocdl.raw.ptr.buffer.load %buffer, %i, %i, %i : f32
  llvm.return
}
