// RUN: gpuir-opt %s --convert-gpu-to-rocdl='chipset=gfx942 runtime=HIP' | FileCheck %s
// RUN: gpuir-opt %s --convert-gpu-to-rocdl='chipset=gfx950 runtime=OpenCL index-bitwidth=32 use-bare-ptr-memref-call-conv' \
// RUN:   | FileCheck %s --check-prefix=OTHER
// RUN: not gpuir-opt %s --convert-gpu-to-rocdl 2>&1 | FileCheck %s --check-prefix=RUNTIME

// RUNTIME: error: failed to legalize operation 'gpu.printf'

// CHECK-LABEL: gpu.module @functions attributes {llvm.data_layout = "e-p:64:64
gpu.module @functions {
  // CHECK: llvm.mlir.global external @__dynamic_shmem__0() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8>
  // CHECK: llvm.mlir.global internal @__wg_buffers_0() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<6 x f32>
  // CHECK: llvm.func @buffers(%arg0: !llvm.ptr<1> {llvm.readonly}, %arg1: !llvm.ptr<1> {llvm.readonly}, %arg2: i64,
  // CHECK-SAME: rocdl.flat_work_group_size = "64,64", rocdl.kernel, rocdl.reqd_work_group_size = array<i32: 32, 2, 1>
  // OTHER: llvm.func @buffers(%arg0: !llvm.ptr<1> {llvm.readonly}) attributes
  gpu.func @buffers(%in: memref<4xf32, #gpu.address_space<global>> {llvm.readonly})
      workgroup(%shared: memref<2x3xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64})
      private(%own: memref<2xf16, #gpu.address_space<private>>) kernel attributes {known_block_size = array<i32: 32, 2, 1>} {
    // CHECK: llvm.alloca %{{[0-9]+}} x f16 : (i64) -> !llvm.ptr<5>
    // CHECK: rocdl.workitem.id.y range <i32, 0, 2> : i32
    // CHECK: rocdl.workgroup.dim.x range <i32, 1, 33> : i32
    // CHECK: rocdl.barrier
    %y = gpu.thread_id y
    %width = gpu.block_dim x
    %x = memref.load %in[%width] : memref<4xf32, #gpu.address_space<global>>
    memref.store %x, %shared[%y, %y] : memref<2x3xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %dynamic = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %byte = memref.load %dynamic[%y] : memref<?xi8, #gpu.address_space<workgroup>>
    memref.store %byte, %dynamic[%width] : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.return
  }
}

// CHECK-LABEL: gpu.module @lanes
gpu.module @lanes {
  gpu.func @shuffles(%x: f32, %wide: i64, %offset: i32) -> (f32, i64) {
    %c16 = arith.constant 16 : i32
    %c64 = arith.constant 64 : i32
    // CHECK: rocdl.ds_swizzle
    // OTHER: rocdl.permlane16.swap
    %near, %ok = gpu.shuffle xor %x, %c16, %c64 : f32
    // CHECK: rocdl.ds_bpermute
    // CHECK: rocdl.ds_bpermute
    %far, %inside = gpu.shuffle down %wide, %offset, %c64 : i64
    // CHECK: rocdl.readfirstlane
    %first = gpu.subgroup_broadcast %near, first_active_lane : f32
    gpu.return %first, %far : f32, i64
  }
}

// CHECK-LABEL: gpu.module @library
gpu.module @library {
  // CHECK: llvm.mlir.global internal constant @printfFormat_0("%f\00")
  // OTHER: llvm.func @printf(!llvm.ptr<4>, ...) -> i32
  gpu.func @report(%x: f32) kernel {
    // CHECK: llvm.intr.exp(
    // CHECK: llvm.call @__ocml_tanh_f32(
    %grown = math.exp %x : f32
    %squashed = math.tanh %grown : f32
    // CHECK: llvm.call @__ockl_printf_append_string_n(
    // CHECK: llvm.fpext
    // CHECK: llvm.call @__ockl_printf_append_args(
    gpu.printf "%f", %squashed : f32
    gpu.return
  }
}

// CHECK-LABEL: gpu.module @reduction
gpu.module @reduction {
  // CHECK: @__wg_product_0() {addr_space = 3 : i32} : !llvm.array<33 x i32>
  // CHECK: llvm.mul
  // CHECK: rocdl.barrier
  // CHECK: rocdl.barrier
  // CHECK-NOT: gpu.yield
  gpu.func @product(%x: i32, %out: memref<i32>) kernel {
    %all = gpu.all_reduce %x uniform {
    ^bb(%a: i32, %b: i32):
      %c = arith.muli %a, %b : i32
      gpu.yield %c : i32
    } : (i32) -> i32
    memref.store %all, %out[] : memref<i32>
    gpu.return
  }
}
