// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{'gpu.module' op attribute 'targets' failed to satisfy constraint: array of GPU target attributes}}
gpu.module @m [1] {
}

// -----

// expected-error @below {{the target attribute must implement or promise the `gpu::TargetAttrInterface`}}
gpu.binary @b [#gpu.object<"chip", "x">]

// -----

// expected-error @below {{expected keyword for GPU object format}}
gpu.binary @b [#gpu.object<#nvvm.target, elf = "x">]

// -----

// expected-error @below {{expected all kernels to be uniquely named}}
#table = #gpu.kernel_table<[#gpu.kernel_metadata<"k", i1>, #gpu.kernel_metadata<"k", i8>]>

// -----

// expected-error @below {{MMAMatrixType must have exactly two dimensions}}
!matrix = !gpu.mma_matrix<4x4x4xf16, "AOp">

// -----

gpu.module @m {
  // expected-error @below {{'gpu.func' op expected void return type for kernel function}}
  gpu.func @k() -> i1 kernel {
    llvm.unreachable
  }
}

// -----

gpu.module @m {
  // expected-error @below {{'gpu.func' op expected memory space workgroup in attribution}}
  gpu.func @k() workgroup(%w: memref<4xf32, #gpu.address_space<global>>) {
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%x: i8) -> i16 {
    // expected-error @below {{'gpu.return' op unexpected type `'i8'' for operand #0}}
    gpu.return %x : i8
  }
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'gpu.launch_func' op expected the closest surrounding module to have the 'gpu.container_module'}}
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel {
      gpu.return
    }
  }
  func.func @f(%n: index) {
    // expected-error @below {{'gpu.launch_func' op type of function argument 0 does not match}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

func.func @f(%n: index) {
  // expected-note @below {{in 'gpu.launch' body region}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    // expected-error @below {{expected 'gpu.terminator' or a terminator with successors}}
    gpu.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{custom op 'gpu.wait' needs to be named when marked 'async'}}
  gpu.wait async
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{`xor` reduction operation is not compatible with type 'f32'}}
  %0 = gpu.all_reduce xor %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{'gpu.subgroup_reduce' op cluster stride 3 is not a power of two}}
  %0 = gpu.subgroup_reduce add %x cluster(size = 4, stride = 3) : (i32) -> i32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{'gpu.rotate' op offset must be in the range [0, 8)}}
  %0:2 = gpu.rotate %x, 8, 8 : i32
  return
}

// -----

func.func @f(%lane: index, %v: vector<3xf32>) {
  // expected-error @below {{'gpu.warp_execute_on_lane_0' op incompatible distribution dimensions from 'vector<48xf32>' to}}
  gpu.warp_execute_on_lane_0(%lane)[32] args(%v : vector<3xf32>) {
  ^bb0(%all: vector<48xf32>):
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @below {{'gpu.memcpy' op arguments have incompatible shape}}
  gpu.memcpy %a, %b : memref<4xf32>, memref<5xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'gpu.alloc' op symbol operand count does not equal memref symbol count}}
  %0 = gpu.alloc () : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'gpu.dynamic_shared_memory' op address space must be address_space<workgroup>}}
  %0 = gpu.dynamic_shared_memory : memref<?xi8, 3>
  return
}
