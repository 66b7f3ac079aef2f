// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/globals.ll -

module attributes {
  dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little", "dlti.alloca_memory_space" = 5 : ui32, i64 = dense<64> : vector<2xi64>, !llvm.ptr<3> = dense<32> : vector<3xi64>>,
  llvm.target_triple = "amdgcn-amd-amdhsa", llvm.ident = "a producer", llvm.module_asm = ["nop"]
} {
  llvm.comdat @groups {
    llvm.comdat_selector @once any
  }
  llvm.mlir.global linkonce_odr hidden unnamed_addr constant @"a name"("quote \" and \\\00") comdat(@groups::@once) {section = "text"}
  llvm.mlir.global internal @lds() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<64 x f32>
  llvm.mlir.global external thread_local @elsewhere() : i8
  llvm.mlir.global private @table(dense<[[1.0, 0.1], [0.0, 0.0]]> : tensor<2x2xf32>) : !llvm.array<2 x array<2 x f32>>
  llvm.mlir.global private @sparse(sparse<[[1]], [5]> : tensor<3xi16>) : !llvm.array<3 x i16>
  llvm.mlir.global private @blob(dense_resource<blob> : tensor<2xi32>) : !llvm.array<2 x i32>
  llvm.mlir.global private @huge(dense<0> : tensor<1000000000xi8>) : !llvm.array<1000000000 x i8>
  llvm.mlir.global @node() : !llvm.struct<"node", packed (ptr, vector<2xi64>)> {
    %0 = llvm.mlir.undef : !llvm.struct<"node", packed (ptr, vector<2xi64>)>
    %1 = llvm.mlir.addressof @table : !llvm.ptr
    %2 = llvm.getelementptr %1[1, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x f32>
    %3 = llvm.insertvalue %2, %0[0] : !llvm.struct<"node", packed (ptr, vector<2xi64>)>
    llvm.return %3 : !llvm.struct<"node", packed (ptr, vector<2xi64>)>
  }
  llvm.mlir.alias weak @other_name : i8 {
    %0 = llvm.mlir.addressof @table : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.global_ctors ctors = [@start], priorities = [7 : i32], data = [#llvm.zero]
  llvm.linker_options ["-lm"]
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
  llvm.func @start() {
    llvm.return
  }
}

{-# dialect_resources: {builtin: {blob: "0x0400000001000000FFFFFFFF"}} #-}
