// Tensors are values: an update leaves each earlier one as it was.
// RUN: gpuir run %s -t sm_80 --simulate | FileCheck %s --match-full-lines

func.func private @printMemrefI32(tensor<*xi32>)

func.func private @show(%any: tensor<*xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rank = tensor.rank %any : tensor<*xi32>
  %count = scf.for %dim = %c0 to %rank step %c1 iter_args(%product = %c1) -> index {
    %size = tensor.dim %any, %dim : tensor<*xi32>
    vector.print %size : index punctuation <comma>
    %next = arith.muli %product, %size : index
    scf.yield %next : index
  }
  %shape = tensor.from_elements %count : tensor<1xindex>
  %row = tensor.reshape %any(%shape) : (tensor<*xi32>, tensor<1xindex>) -> tensor<?xi32>
  vector.print str ":"
  scf.for %at = %c0 to %count step %c1 {
    %element = tensor.extract %row[%at] : tensor<?xi32>
    vector.print str " "
    vector.print %element : i32 punctuation <no_punctuation>
  }
  vector.print punctuation <newline>
  return
}

func.func private @show4(%t: tensor<4xi32>) {
  %any = tensor.cast %t : tensor<4xi32> to tensor<*xi32>
  call @show(%any) : (tensor<*xi32>) -> ()
  return
}

func.func private @bump(%t: tensor<4xi32>, %at: index) -> tensor<4xi32> {
  %i10 = arith.constant 10 : i32
  %old = tensor.extract %t[%at] : tensor<4xi32>
  %new = arith.addi %old, %i10 : i32
  %0 = tensor.insert %new into %t[%at] : tensor<4xi32>
  return %0 : tensor<4xi32>
}

func.func private @iota() -> tensor<4xi32> {
  %0 = tensor.generate {
  ^bb0(%at: index):
    %1 = arith.index_cast %at : index to i32
    tensor.yield %1 : i32
  } : tensor<4xi32>
  return %0 : tensor<4xi32>
}

func.func private @updates() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  // CHECK: 4, : 0 11 2 3
  // CHECK-NEXT: 4, : 0 1 2 3
  %a = call @iota() : () -> tensor<4xi32>
  %b = call @bump(%a, %c1) : (tensor<4xi32>, index) -> tensor<4xi32>
  call @show4(%b) : (tensor<4xi32>) -> ()
  call @show4(%a) : (tensor<4xi32>) -> ()

  // Another type for the same elements is another value.
  // CHECK-NEXT: 2, 2, : 0 1 2 3
  %square = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %unused = call @bump(%a, %c0) : (tensor<4xi32>, index) -> tensor<4xi32>
  %any = tensor.cast %square : tensor<2x2xi32> to tensor<*xi32>
  call @show(%any) : (tensor<*xi32>) -> ()

  // Each iteration starts from the tensor outside, and the carried two swap.
  // CHECK-NEXT: 4, : 0 11 12 3
  // CHECK-NEXT: 4, : 0 21 2 3
  %c = call @iota() : () -> tensor<4xi32>
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %c, %y = %c) -> (tensor<4xi32>, tensor<4xi32>) {
    %z = func.call @bump(%b, %i) : (tensor<4xi32>, index) -> tensor<4xi32>
    scf.yield %z, %x : tensor<4xi32>, tensor<4xi32>
  }
  call @show4(%r#0) : (tensor<4xi32>) -> ()
  call @show4(%r#1) : (tensor<4xi32>) -> ()

  // CHECK-NEXT: 4, : 10 11 12 3
  // CHECK-NEXT: 4, : 0 1 2 3
  %first = call @iota() : () -> tensor<4xi32>
  cf.br ^head(%c0, %first : index, tensor<4xi32>)
^head(%at: index, %t: tensor<4xi32>):
  %more = arith.cmpi ult, %at, %c3 : index
  cf.cond_br %more, ^body, ^end
^body:
  %next = arith.addi %at, %c1 : index
  %u = call @bump(%t, %at) : (tensor<4xi32>, index) -> tensor<4xi32>
  cf.br ^head(%next, %u : index, tensor<4xi32>)
^end:
  call @show4(%t) : (tensor<4xi32>) -> ()
  call @show4(%first) : (tensor<4xi32>) -> ()
  return
}

func.func private @shapes() {
  %c1 = arith.constant 1 : index
  %i9 = arith.constant 9 : i32
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  // CHECK-NEXT: 4, : 4 6 9 9
  %row = tensor.extract_slice %m[%c1, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>
  %nines = tensor.splat %i9 : tensor<2xi32>
  %joined = tensor.concat dim(0) %row, %nines : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  call @show4(%joined) : (tensor<4xi32>) -> ()

  // CHECK-NEXT: 3, 4, : 0 0 0 0 1 4 3 1 4 6 6 2
  %column = tensor.insert_slice %row into %m[0, 1] [2, 1] [1, 1] : tensor<2xi32> into tensor<2x3xi32>
  %padded = tensor.pad %column low[1, 0] high[0, %c1] {
  ^bb0(%y: index, %x: index):
    %0 = arith.index_cast %y : index to i32
    tensor.yield %0 : i32
  } : tensor<2x3xi32> to tensor<3x?xi32>
  %any = tensor.cast %padded : tensor<3x?xi32> to tensor<*xi32>
  call @show(%any) : (tensor<*xi32>) -> ()

  // CHECK-NEXT: 3, 4, : 0 0 0 0 1 16 9 1 16 36 36 4
  %squares = arith.muli %any, %any : tensor<*xi32>
  call @show(%squares) : (tensor<*xi32>) -> ()

  // CHECK-NEXT: 4, : 3 6 1 4
  // CHECK-NEXT: Unranked Memref base@ = 0x{{.*}} rank = 2 offset = 0 sizes = [2, 3] strides = [3, 1] data =
  // CHECK-NEXT: {{\[}}[1,   3,   1],
  // CHECK-NEXT: [4,   6,   4]]
  %from = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %to = arith.constant dense<[[1], [2]]> : tensor<2x1xi8>
  %picked = tensor.gather %m[%from] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %picked [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  call @show4(%flat) : (tensor<4xi32>) -> ()
  %spread = tensor.scatter %picked into %m[%to] scatter_dims([1]) unique
      : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xi8>) -> tensor<2x3xi32>
  %printed = tensor.cast %spread : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%printed) : (tensor<*xi32>) -> ()

  // CHECK-NEXT: 4, : 4 6 9 9
  // CHECK-NEXT: 4, : 4 5 6 9
  %v = vector.transfer_read %m[%c1, %c1], %i9 : tensor<2x3xi32>, vector<4xi32>
  %written = vector.transfer_write %v, %joined[%c1] : vector<4xi32>, tensor<4xi32>
  call @show4(%joined) : (tensor<4xi32>) -> ()
  call @show4(%written) : (tensor<4xi32>) -> ()

  // CHECK-NEXT: 4, : 4 9 6 9
  %shared = scf.forall (%i) in (2) shared_outs(%out = %written) -> tensor<4xi32> {
    %start = arith.addi %i, %i : index
    %part = tensor.extract_slice %joined[%start] [2] [1] : tensor<4xi32> to tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [2] : tensor<2xi32> into tensor<4xi32>
    }
  }
  call @show4(%shared) : (tensor<4xi32>) -> ()
  return
}

func.func private @buffers() {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %true = arith.constant true
  // CHECK-NEXT: 4, : 0 1 2 3
  // CHECK-NEXT: 4, : 7 1 2 3
  %t = call @iota() : () -> tensor<4xi32>
  %m = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %before = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>
  memref.store %i7, %m[%c0] : memref<4xi32>
  %clone = bufferization.clone %m : memref<4xi32> to memref<4xi32>
  %kept = bufferization.dealloc (%m, %m, %clone : memref<4xi32>, memref<4xi32>, memref<4xi32>) if (%true, %true, %true)
      retain (%clone : memref<4xi32>)
  %after = bufferization.to_tensor %clone : memref<4xi32> to tensor<4xi32>
  call @show4(%before) : (tensor<4xi32>) -> ()
  call @show4(%after) : (tensor<4xi32>) -> ()
  // CHECK-NEXT: 1
  vector.print %kept : i1
  // CHECK-NEXT: 7
  %strided = bufferization.to_buffer %after : tensor<4xi32> to memref<4xi32, strided<[3], offset: ?>>
  %first = memref.load %strided[%c0] : memref<4xi32, strided<[3], offset: ?>>
  vector.print %first : i32
  return
}

// Each thread updates a tensor that all of them share.
func.func private @threads() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = call @iota() : () -> tensor<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %own = func.call @bump(%t, %tx) : (tensor<4xi32>, index) -> tensor<4xi32>
    %twice = func.call @bump(%own, %tx) : (tensor<4xi32>, index) -> tensor<4xi32>
    %zero = arith.constant dense<0> : tensor<i32>
    %sum = linalg.dot ins(%twice, %t : tensor<4xi32>, tensor<4xi32>) outs(%zero : tensor<i32>) -> tensor<i32>
    %value = tensor.extract %sum[] : tensor<i32>
    memref.store %value, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  // CHECK-NEXT: 4, : 14 34 54 74
  %sums = bufferization.to_tensor %out : memref<4xi32> to tensor<4xi32>
  call @show4(%sums) : (tensor<4xi32>) -> ()
  return
}

func.func @main() {
  call @updates() : () -> ()
  call @shapes() : () -> ()
  call @buffers() : () -> ()
  call @threads() : () -> ()
  return
}
