func.func @read_after_write(%m: memref<4xi32>, %i: index, %x: i32) -> (memref<4xi32>, i32) {
  %copy = memref.alloc() : memref<4xi32>
  memref.copy %m, %copy : memref<4xi32> to memref<4xi32>
  memref.store %x, %copy[%i] : memref<4xi32>
  %0 = memref.load %m[%i] : memref<4xi32>
  return %copy, %0 : memref<4xi32>, i32
}

!strided = memref<?x3xcomplex<f32>, strided<[?, ?], offset: ?>>
func.func @in_place(%m: !strided, %i: index, %z: complex<f32>) -> !strided {
  memref.store %z, %m[%i, %i] : !strided
  return %m : !strided
}

func.func @boundary(%t: tensor<4xi32>, %i: index, %x: i32) -> tensor<4xi32> {
  %m = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
  memref.store %x, %m[%i] : memref<4xi32>
  %0 = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>
  return %0 : tensor<4xi32>
}
