// REQUIRES: codegen
// RUN: rm -rf %t && mkdir -p %t/cuda/bin && cd %t && cp %s in.mlir && printf 'first\ny = x * x\n' > front.py
// RUN: gpuir compile in.mlir -t gfx942,gfx1100,sm_90 -g -q && gpuir compile in.mlir -t gfx942,gfx1100,sm_90 -o plain -q

// RUN: gpuir inspect lines.gfx942.hsaco --disassemble | FileCheck %s --check-prefixes=CHECK,AMD
// RUN: gpuir inspect lines.gfx1100.hsaco --disassemble | FileCheck %s --check-prefixes=CHECK,AMD
// RUN: llvm-dwarfdump --verify lines.gfx942.hsaco

// The code is the same as without -g.
// RUN: for file in lines.gfx942.hsaco lines.gfx1100.hsaco lines.sm_90.cubin; do \
// RUN:   cmp <(llvm-readelf -x .text -x .text.square $file 2> /dev/null | cut -c 12-) \
// RUN:       <(llvm-readelf -x .text -x .text.square plain/$file 2> /dev/null | cut -c 12-) || exit 1; \
// RUN: done

// A stand-in for nvdisasm numbers the instructions, and the cubin's own tables give their lines.
// RUN: cp %S/Inputs/nvdisasm cuda/bin && gpuir inspect lines.sm_90.cubin --disassemble --toolkit cuda | FileCheck %s

// PTX cannot spell this name.
// RUN: cp in.mlir 'é "x".mlir' && gpuir compile 'é "x".mlir' -t sm_90 -g --emit fatbin -q
// RUN: gpuir inspect lines.sm_90.fatbin --disassemble --toolkit cuda | FileCheck %s --check-prefix=ODD
// ODD: ; é "x".mlir:{{[0-9]+}} %x = memref.load

// RUN: for chip in gfx942 gfx1100 sm_90; do \
// RUN:   sed s/160/256/ %S/usage.mlir | gpuir compile - -t $chip -g | FileCheck %s --check-prefix=SPILLS || exit 1; \
// RUN: done
// SPILLS: heavy spills at
// SPILLS-NEXT: stores line
// SPILLS: {{[0-9]+}} <stdin>:9 %before = vector.load
// RUN: gpuir inspect heavy.sm_90.cubin --format json | FileCheck %s --check-prefix=JSON
// JSON: "spill_lines": [
// JSON: "line": 9,
// RUN: gpuir compile %S/usage.mlir -t gfx942 | FileCheck %s --check-prefix=HINT
// HINT: heavy spills; -g shows at which lines
gpu.module @lines {
  func.func @squared(%x: f32) -> f32 {
    %y = arith.mulf %x, %x : f32 loc("front.py":2:5)
    return %y : f32
  }
  gpu.func @square(%data: memref<64xf32>) kernel {
    %i = gpu.thread_id x
    // CHECK: {{^}}square:
    // CHECK: ; in.mlir:[[@LINE+2]] %x = memref.load %data[%i] : memref<64xf32>
    // AMD: {{flat|global}}_load
    %x = memref.load %data[%i] : memref<64xf32>
    // CHECK: ; front.py:2 y = x * x
    // AMD: v_mul_f32
    %y = func.call @squared(%x) : (f32) -> f32 loc(unknown)
    // CHECK: ; in.mlir:[[@LINE+2]] memref.store
    // AMD: {{flat|global}}_store
    memref.store %y, %data[%i] : memref<64xf32>
    gpu.return
  }
}
