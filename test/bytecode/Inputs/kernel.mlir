module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%m: memref<4xi32>) kernel {
      %i = gpu.thread_id x
      %x = arith.index_cast %i : index to i32
      memref.store %x, %m[%i] : memref<4xi32>
      gpu.return
    }
  }
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %device = gpu.alloc host_shared () : memref<4xi32>
    gpu.launch_func @kernels::@fill blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%device : memref<4xi32>)
    %last = memref.load %device[%c3] : memref<4xi32>
    vector.print %last : i32
    gpu.dealloc %device : memref<4xi32>
    return
  }
}
