// REQUIRES: codegen
// RUN: rm -rf %t && mkdir %t && cd %t

// Each module has its own targets, and keeps their settings.
// RUN: gpuir compile %s -o own | FileCheck %s --check-prefix=OWN
// RUN: test "$(ls -A own | xargs)" = "first.gfx1100.hsaco first.sm_80.cubin second.gfx90a.hsaco"
// OWN: @first for gfx1100: hsaco, {{[0-9]+}} bytes, in own/first.gfx1100.hsaco
// OWN-NEXT: kernel registers scalar registers shared memory scratch spills wave size
// OWN-NEXT: fill {{[0-9]+}} {{[0-9]+}} 0 0 0 64
// OWN: @first for sm_80: cubin
// OWN: fill {{[0-9]+}} - 0 0 0 32
// OWN: @second for gfx90a: hsaco

// A chip's code does not depend on the other targets or on threads, and is what the one-step pipeline makes.
// RUN: gpuir compile %s -t gfx942:xnack- -o one -j 1 -q && gpuir compile %s -t sm_90,gfx942:xnack-,gfx942:xnack- -o two -q
// RUN: cmp one/first.gfx942:xnack-.hsaco two/first.gfx942:xnack-.hsaco && test "$(ls two | wc -l)" = 4
// RUN: cp %S/../../examples/kernels/fn-any-softmax.mlir softmax.mlir && gpuir compile softmax.mlir -t gfx90a -q
// RUN: gpuir-opt softmax.mlir --gpu-lower-to-rocdl-pipeline=chip=gfx90a | gpuir inspect - --extract piped
// RUN: for file in softmax.gfx90a.hsaco piped/softmax.gfx90a.hsaco; do \
// RUN:   llvm-objcopy --dump-section .text=$file.code $file /dev/null || exit 1; \
// RUN: done
// RUN: cmp softmax.gfx90a.hsaco.code piped/softmax.gfx90a.hsaco.code

// RUN: gpuir compile %s -t gfx1030,sm_90 --emit isa --features +wavefrontsize64,+ptx82 --abi 500 -o isa -q
// RUN: cat isa/second.gfx1030.s isa/second.sm_90.ptx | FileCheck %s --check-prefix=ISA
// ISA: .amdhsa_code_object_version 5
// ISA: .wavefront_size: 64
// ISA: .version 8.2
// ISA: .entry idle

// RUN: gpuir compile %s -t sm_90 --emit llvm --bare-pointers -o llvm -q
// RUN: llvm-dis < llvm/first.sm_90.bc | FileCheck %s --check-prefix=LLVM
// LLVM: ptx_kernel void @fill(ptr {{[^,]*}}, float {{[^,]*}})

// RUN: gpuir compile %s --emit mlir -O 3 -o mlir | FileCheck %s --check-prefix=WROTE
// RUN: gpuir-opt mlir/compile.binary.mlir | FileCheck %s --check-prefix=MLIR
// WROTE: Wrote mlir/compile.binary.mlir
// MLIR: gpu.binary @first <#gpu.select_object<#nvvm.target<O = 3, chip = "sm_80"
// MLIR-SAME: #gpu.object<#rocdl.target<O = 3, chip = "gfx1100", flags = {wave64}>
// MLIR-SAME: #gpu.object<#nvvm.target<O = 3, chip = "sm_80"
// MLIR: gpu.binary @second

// RUN: gpuir compile - -t gfx90a --format json -o json < %s | python3 -m json.tool | FileCheck %s --check-prefix=JSON
// JSON: "files": [
// JSON-NEXT: "json/first.gfx90a.hsaco",
// JSON: "chip": "gfx90a",
// JSON: "name": "fill",
// JSON: "wave_size": 64

// RUN: not gpuir compile %s --emit host-object 2>&1 | FileCheck %s --check-prefix=VENDORS
// VENDORS: error: one program cannot hold code for both sm_80 and gfx90a
// RUN: not gpuir compile %s -t sm_90 --emit exe 2>&1 | FileCheck %s --check-prefix=MAIN
// MAIN: error: an executable needs a function @main

// RUN: not gpuir compile %s -t gfx90a --abi 600 2>&1 | FileCheck %s --check-prefix=ABI
// RUN: env GPUIR_COMPAT=mlir-22 gpuir compile %s -t gfx11-generic -q && test -s first.gfx11-generic.hsaco
// ABI: `600` needs --compat=mlir-22

gpu.module @first <#gpu.select_object<#nvvm.target<chip = "sm_80">>>
    [#rocdl.target<chip = "gfx1100", flags = {wave64}>, #nvvm.target<chip = "sm_80">] {
  gpu.func @fill(%data: memref<64xf32>, %value: f32) kernel {
    %i = gpu.thread_id x
    memref.store %value, %data[%i] : memref<64xf32>
    gpu.return
  }
}

gpu.module @second [#rocdl.target<chip = "gfx90a">] {
  gpu.func @idle() kernel {
    gpu.return
  }
}
