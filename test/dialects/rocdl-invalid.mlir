// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{'"rocdl.kernel"' attribute attached to unexpected op}}
func.func private @f() attributes {rocdl.kernel}

// -----

llvm.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{'rocdl.s.barrier.join' op operand #0 must be LLVM pointer in address space 3, but got '!llvm.ptr<1>'}}
  rocdl.s.barrier.join %p : !llvm.ptr<1>
  llvm.return
}

// -----

llvm.func @f(%r: vector<4xi32>, %w: i32) {
  // expected-error @below {{custom op 'rocdl.raw.buffer.load' expected 4 operands}}
  %0 = rocdl.raw.buffer.load %r, %w : f32
  llvm.return
}

// -----

llvm.func @f(%w: i32, %s: f32) {
  // expected-error @below {{'rocdl.cvt.scalef32.pk.f16.fp4' op result #0 must be fixed-length vector of 16-bit float values of}}
  %0 = rocdl.cvt.scalef32.pk.f16.fp4 %w[0], %s : vector<4xf16>
  llvm.return
}
