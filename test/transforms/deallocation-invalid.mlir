// RUN: gpuir-opt %s --ownership-based-buffer-deallocation --split-input-file --verify-diagnostics

func.func @frees() {
  %0 = memref.alloc() : memref<4xi32>
  // expected-error @below {{memory free side-effect on MemRef value not supported!}}
  memref.dealloc %0 : memref<4xi32>
  return
}

// -----

// expected-error @below {{Only structured control-flow loops are supported.}}
func.func @cycle() {
  cf.br ^again
^again:
  cf.br ^again
}

// -----

func.func @stores(%slot: memref<memref<4xi32>>) {
  %0 = memref.alloc() : memref<4xi32>
  // expected-error @below {{a buffer that is stored in memory would be freed while it can still be loaded}}
  memref.store %0, %slot[] : memref<memref<4xi32>>
  return
}

// -----

func.func @from_device() -> memref<4xi32> {
  %0 = gpu.alloc () : memref<4xi32>
  // expected-error @below {{device memory cannot be returned}}
  return %0 : memref<4xi32>
}
