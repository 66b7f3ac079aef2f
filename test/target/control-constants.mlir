// REQUIRES: codegen
// RUN: gpuir-opt %s --rocdl-attach-target='chip=gfx90a' --gpu-module-to-binary=format=llvm \
// RUN:   | python3 %S/Inputs/object.py | llvm-dis | FileCheck %s --check-prefix=CDNA
// RUN: gpuir-opt %s --rocdl-attach-target='chip=gfx1103 abi=500 fast' --gpu-module-to-binary=format=llvm \
// RUN:   | python3 %S/Inputs/object.py | llvm-dis | FileCheck %s --check-prefix=RDNA
// RUN: gpuir-opt %s --rocdl-attach-target='chip=gfx1103 features=+wavefrontsize64 daz' --gpu-module-to-binary=format=llvm \
// RUN:   | python3 %S/Inputs/object.py | llvm-dis | FileCheck %s --check-prefix=WIDE

// CDNA: @report(i32 9010, i32 400, i8 1, i8 0, i8 1)
// RDNA: @report(i32 11003, i32 500, i8 0, i8 1, i8 0)
// WIDE: @report(i32 11003, i32 400, i8 1, i8 1, i8 1)
gpu.module @device {
  llvm.mlir.global external constant @__oclc_ISA_version() {addr_space = 4 : i32} : i32
  llvm.mlir.global external constant @__oclc_ABI_version() {addr_space = 4 : i32} : i32
  llvm.mlir.global external constant @__oclc_wavefrontsize64() {addr_space = 4 : i32} : i8
  llvm.mlir.global external constant @__oclc_daz_opt() {addr_space = 4 : i32} : i8
  llvm.mlir.global external constant @__oclc_correctly_rounded_sqrt32() {addr_space = 4 : i32} : i8
  llvm.func @report(i32, i32, i8, i8, i8)
  llvm.func @probe() attributes {gpu.kernel, rocdl.kernel} {
    %isa_at = llvm.mlir.addressof @__oclc_ISA_version : !llvm.ptr<4>
    %abi_at = llvm.mlir.addressof @__oclc_ABI_version : !llvm.ptr<4>
    %wave_at = llvm.mlir.addressof @__oclc_wavefrontsize64 : !llvm.ptr<4>
    %daz_at = llvm.mlir.addressof @__oclc_daz_opt : !llvm.ptr<4>
    %sqrt_at = llvm.mlir.addressof @__oclc_correctly_rounded_sqrt32 : !llvm.ptr<4>
    %isa = llvm.load %isa_at : !llvm.ptr<4> -> i32
    %abi = llvm.load %abi_at : !llvm.ptr<4> -> i32
    %wave = llvm.load %wave_at : !llvm.ptr<4> -> i8
    %daz = llvm.load %daz_at : !llvm.ptr<4> -> i8
    %sqrt = llvm.load %sqrt_at : !llvm.ptr<4> -> i8
    llvm.call @report(%isa, %abi, %wave, %daz, %sqrt) : (i32, i32, i8, i8, i8) -> ()
    llvm.return
  }
}
