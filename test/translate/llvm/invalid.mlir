// RUN: gpuir-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s

// expected-error @below {{missing `LLVMTranslationDialectInterface` registration for dialect for op: func.func}}
func.func private @not_lowered()

// -----

llvm.func @cast(%n: i64) {
  // expected-error @below {{LLVM Translation failed for operation: builtin.unrealized_conversion_cast}}
  %0 = builtin.unrealized_conversion_cast %n : i64 to index
  llvm.return
}

// -----

// expected-error @below {{LLVM attribute 'noinline' does not expect a value, found '1'}}
llvm.func @flag_with_value() attributes {passthrough = [["noinline", "1"]]}

// -----

// expected-error @below {{LLVM attribute 'alignstack' expects a value}}
llvm.func @value_missing() attributes {passthrough = ["alignstack"]}

// -----

llvm.func @alignment(%p: !llvm.ptr) {
  // expected-error @below {{has the alignment 3, which is not a power of two}}
  // expected-error @below {{LLVM Translation failed for operation: llvm.load}}
  %0 = llvm.load %p {alignment = 3 : i64} : !llvm.ptr -> i32
  llvm.return
}

// -----

// expected-error @below {{uses the type 'index', which LLVM IR lacks}}
llvm.mlir.global @foreign() : !llvm.array<2 x index>

// -----

// expected-error @below {{a constant of 10000000000 elements is too large to write out}}
llvm.mlir.global @huge(dense<1> : tensor<10000000000xi8>) : !llvm.array<10000000000 x i8>

// -----

llvm.mlir.global @loaded() : i32 {
  %0 = llvm.mlir.constant(1 : i32) : i32
  // expected-error @below {{unemittable constant value}}
  %1 = llvm.freeze %0 : i32
  llvm.return %1 : i32
}

// -----

// expected-error @below {{unsupported type in data layout: 'bf16'}}
module attributes {dlti.dl_spec = #dlti.dl_spec<bf16 = dense<16> : vector<2xi64>>} {}

// -----

// expected-error @below {{the requested target object couldn't be found}}
// expected-error @below {{LLVM Translation failed for operation: gpu.binary}}
gpu.binary @none <#gpu.select_object<1>> [#gpu.object<#nvvm.target, "only">]
