// RUN: rm -rf %t && mkdir -p %t/deep && cd %t
// RUN: gpuir inspect %s --extract deep/out | FileCheck %s
// RUN: test "$(cat deep/out/plain.sm_80.ptx deep/out/plain.sm_80~2.ptx)" = firstsecond
// RUN: test "$(find . -type f | wc -l) $(find deep/out -maxdepth 1 -type f | wc -l)" = "6 6"
// RUN: gpuir inspect %s --format json | python3 -m json.tool | FileCheck %s --check-prefix=JSON

// CHECK: @plain for sm_80: ptx, 5 bytes, in deep/out/plain.sm_80.ptx
// CHECK-NEXT: @plain for sm_80: ptx, 6 bytes, in deep/out/plain.sm_80~2.ptx
// CHECK-NEXT: @plain for gfx900: bc, 2 bytes
gpu.binary @plain [#gpu.object<#nvvm.target<chip = "sm_80">, assembly = "first">,
                   #gpu.object<#nvvm.target<O = 3, chip = "sm_80">, assembly = "second">,
                   #gpu.object<#rocdl.target, offload = "BC">]

// Where the bytes do not tell, the table comes from the IR.
// CHECK-NEXT: @declared for gfx90a: hsaco, 4 bytes
// CHECK-NEXT: cannot be read: it is neither
// CHECK: k 7 - - - - 64
// JSON: "name": "k",
// JSON-NEXT: "occupancy": null,
// JSON-NEXT: "registers": 7,
// JSON-NEXT: "scalar_registers": null,
gpu.binary @declared [#gpu.object<#rocdl.target<chip = "gfx90a">, kernels = <[
  #gpu.kernel_metadata<"k", () -> (), metadata = {vgpr_count = 7, wavefront_size = 64}>]>, bin = "junk">]

// CHECK-NEXT: in deep/out/%2E.%2Fup.%2E.%2F..%2Fchip.s
// CHECK-NEXT: @/a\u{1b}[31m for gfx900
// CHECK-SAME: in deep/out/%2Fa%1B%5B31m.gfx900.s
module {
  gpu.binary @"../up" [#gpu.object<#rocdl.target<chip = "../../chip">, assembly = "">]
  gpu.binary @"/a\1B[31m" [#gpu.object<#rocdl.target, assembly = "">]
}

// RUN: echo "gpu.binary @$(printf 'n%%.0s' $(seq 300)) [#gpu.object<#rocdl.target, \"x\">]" | gpuir inspect - --extract long
// RUN: test "$(cat long/nnn*.gfx900.hsaco)" = x

// RUN: echo 'module {}' | gpuir inspect - 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: warning: '<stdin>' holds no gpu.binary
// RUN: printf '\177ELF' | not gpuir inspect - 2>&1 | FileCheck %s --check-prefix=DAMAGED
// RUN: printf '\120\355\125\272' | not gpuir inspect - 2>&1 | FileCheck %s --check-prefix=DAMAGED
// DAMAGED: error: cannot read '<stdin>': it is
