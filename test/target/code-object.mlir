// REQUIRES: codegen
// RUN: gpuir-opt %s --rocdl-attach-target=chip=gfx90a --gpu-module-to-binary -o %t.mlir
// RUN: FileCheck %s --check-prefix=IR < %t.mlir
// RUN: python3 %S/Inputs/object.py < %t.mlir > %t.hsaco
// RUN: llvm-readelf --file-header --dyn-symbols --notes %t.hsaco | FileCheck %s --check-prefix=V4
// RUN: gpuir-opt %s --rocdl-attach-target=chip=gfx90a --gpu-module-to-binary | cmp - %t.mlir
// RUN: gpuir-opt %s --rocdl-attach-target='chip=gfx1100 abi=500' --gpu-module-to-binary | python3 %S/Inputs/object.py > %t.hsaco
// RUN: llvm-readelf --file-header --notes %t.hsaco | FileCheck %s --check-prefix=V5

// IR: gpu.binary @device
// IR-SAME: #gpu.kernel_metadata<"fill", !llvm.func<void (ptr<1>)>
// IR-SAME: group_segment_fixed_size = 0 : i64
// IR-SAME: wavefront_size = 64 : i64

// V4: ABI Version: 2
// V4: Type: DYN
// V4: gfx90a
// V4: FUNC
// V4-SAME: fill
// V4: .name: fill
// V4: amdhsa.target: amdgcn-amd-amdhsa--gfx90a

// V5: ABI Version: 3
// V5: gfx1100
// V5: .name: fill
// V5: .wavefront_size: 32
gpu.module @device {
  llvm.func @fill(%out: !llvm.ptr<1>) attributes {gpu.kernel, rocdl.kernel} {
    %id = rocdl.workitem.id.x : i32
    %at = llvm.getelementptr %out[%id] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
    llvm.store %id, %at : i32, !llvm.ptr<1>
    llvm.return
  }
}
