// RUN: gpuir-opt %s --canonicalize | FileCheck %s

func.func @constants() -> (tensor<3xi32>, tensor<2x2xi32>, i32, tensor<4xi32>, tensor<2xi32>, tensor<3xi32>, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = arith.constant 7 : i32
  %b = arith.constant 9 : i32
  %0 = tensor.splat %a : tensor<3xi32>
  %1 = tensor.from_elements %a, %a, %b, %a : tensor<2x2xi32>
  %2 = tensor.extract %1[%one, %zero] : tensor<2x2xi32>
  %3 = tensor.collapse_shape %1 [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %4 = tensor.extract_slice %0[1] [2] [1] : tensor<3xi32> to tensor<2xi32>
  %5 = tensor.insert %a into %0[%one] : tensor<3xi32>
  %6 = tensor.rank %1 : tensor<2x2xi32>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<3xi32>, tensor<2x2xi32>, i32, tensor<4xi32>, tensor<2xi32>, tensor<3xi32>, index
}

func.func @elements(%t: tensor<5xi32>, %x: i32, %i: index) -> (i32, i32, index, index, tensor<1x2xi32>, tensor<6xi32>) {
  %four = arith.constant 4 : index
  %0 = tensor.insert %x into %t[%four] : tensor<5xi32>
  %1 = tensor.extract %0[%four] : tensor<5xi32>
  %2 = tensor.cast %t : tensor<5xi32> to tensor<?xi32>
  %3 = tensor.extract %2[%i] : tensor<?xi32>
  %4 = arith.index_cast %t : tensor<5xi32> to tensor<5xindex>
  %5 = tensor.extract %4[%i] : tensor<5xindex>
  %6 = tensor.generate {
  ^bb0(%j: index):
    %square = arith.muli %j, %j : index
    tensor.yield %square : index
  } : tensor<9xindex>
  %7 = tensor.extract %6[%i] : tensor<9xindex>
  %8 = tensor.from_elements %x, %3 : tensor<2xi32>
  %9 = tensor.expand_shape %8 [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  %10 = tensor.splat %x : tensor<2x3xi32>
  %11 = tensor.collapse_shape %10 [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  return %1, %3, %5, %7, %9, %11 : i32, i32, index, index, tensor<1x2xi32>, tensor<6xi32>
}

func.func @casts(%t: tensor<?x?xf32>) -> (tensor<3x5xf32>, tensor<?x5xf32>, tensor<?x?xui32>) {
  %0 = tensor.cast %t : tensor<?x?xf32> to tensor<3x?xf32>
  %1 = tensor.cast %0 : tensor<3x?xf32> to tensor<3x5xf32>
  %2 = tensor.cast %0 : tensor<3x?xf32> to tensor<?x5xf32>
  %3 = tensor.bitcast %t : tensor<?x?xf32> to tensor<?x?xi32>
  %4 = tensor.bitcast %3 : tensor<?x?xi32> to tensor<?x?xui32>
  return %1, %2, %4 : tensor<3x5xf32>, tensor<?x5xf32>, tensor<?x?xui32>
}

func.func @sizes(%t: tensor<?xf32>, %shape: tensor<1xi32>, %n: index, %f: f32) -> (index, index, index, index) {
  %zero = arith.constant 0 : index
  %0 = tensor.empty(%n) : tensor<?xf32>
  %1 = tensor.dim %0, %zero : tensor<?xf32>
  %2 = tensor.insert %f into %t[%n] : tensor<?xf32>
  %3 = tensor.dim %2, %zero : tensor<?xf32>
  %4 = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %5 = tensor.extract_slice %4[0] [%3] [2] : tensor<?xf32> to tensor<?xf32>
  %6 = tensor.dim %5, %zero : tensor<?xf32>
  %7 = tensor.cast %t : tensor<?xf32> to tensor<*xf32>
  %8 = tensor.reshape %7(%shape) : (tensor<*xf32>, tensor<1xi32>) -> tensor<*xf32>
  %9 = tensor.dim %8, %n : tensor<*xf32>
  return %1, %3, %6, %9 : index, index, index, index
}

func.func @static_sizes(%n: index, %f: f32) -> (tensor<?x?xf32>, tensor<4x?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %three = arith.constant 3 : index
  %negative = arith.constant -2 : index
  %0 = tensor.empty(%three, %n) : tensor<?x?xf32>
  %1 = tensor.empty(%n, %n) : tensor<?x?xf32>
  %2 = tensor.cast %1 : tensor<?x?xf32> to tensor<4x?xf32>
  %3 = tensor.generate %three {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<?xf32>
  %4 = tensor.empty(%negative) : tensor<?xf32>
  return %0, %2, %3, %4 : tensor<?x?xf32>, tensor<4x?xf32>, tensor<?xf32>, tensor<?xf32>
}

func.func @concat(%a: tensor<2x?xf32>, %b: tensor<3x5xf32>) -> (tensor<?x?xf32>, tensor<?x5xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x5xf32>) -> tensor<?x?xf32>
  %1 = tensor.concat dim(0) %b : (tensor<3x5xf32>) -> tensor<?x5xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x5xf32>
}

func.func @regrouping(%t: tensor<6x5xf32>) -> (tensor<30xf32>, tensor<6x5xf32>, tensor<?xf32>, tensor<?x3x5xf32>) {
  %two = arith.constant 2 : index
  %0 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 3, 5] : tensor<6x5xf32> into tensor<2x3x5xf32>
  %1 = tensor.collapse_shape %0 [[0, 1, 2]] : tensor<2x3x5xf32> into tensor<30xf32>
  %2 = tensor.expand_shape %1 [[0, 1]] output_shape [6, 5] : tensor<30xf32> into tensor<6x5xf32>
  %3 = tensor.cast %t : tensor<6x5xf32> to tensor<?x5xf32>
  %4 = tensor.collapse_shape %3 [[0, 1]] : tensor<?x5xf32> into tensor<?xf32>
  %5 = tensor.expand_shape %3 [[0, 1], [2]] output_shape [%two, 3, 5] : tensor<?x5xf32> into tensor<?x3x5xf32>
  return %1, %2, %4, %5 : tensor<30xf32>, tensor<6x5xf32>, tensor<?xf32>, tensor<?x3x5xf32>
}

func.func @round_trips(%t: tensor<8xf32>, %a: tensor<3xf32>, %b: tensor<3xf32>, %i: index) -> (tensor<8xf32>, tensor<3xf32>, tensor<8xf32>, tensor<3xf32>) {
  %0 = tensor.insert_slice %a into %t[%i] [3] [1] : tensor<3xf32> into tensor<8xf32>
  %1 = tensor.insert_slice %b into %0[%i] [3] [1] : tensor<3xf32> into tensor<8xf32>
  %2 = tensor.extract_slice %1[%i] [3] [1] : tensor<8xf32> to tensor<3xf32>
  %3 = tensor.extract_slice %t[%i] [3] [2] : tensor<8xf32> to tensor<3xf32>
  %4 = tensor.insert_slice %3 into %t[%i] [3] [2] : tensor<3xf32> into tensor<8xf32>
  %5 = tensor.extract_slice %a[0] [3] [1] : tensor<3xf32> to tensor<3xf32>
  return %1, %2, %4, %5 : tensor<8xf32>, tensor<3xf32>, tensor<8xf32>, tensor<3xf32>
}

func.func @windows(%t: tensor<8xf32>, %part: tensor<?xf32>, %a: tensor<3xf32>, %n: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<2xf32>, tensor<?xf32>) {
  %three = arith.constant 3 : index
  %nine = arith.constant 9 : index
  %0 = tensor.extract_slice %t[%three] [%three] [1] : tensor<8xf32> to tensor<?xf32>
  %beyond = tensor.extract_slice %t[0] [%nine] [1] : tensor<8xf32> to tensor<?xf32>
  %1 = tensor.insert_slice %part into %t[%n] [%three] [1] : tensor<?xf32> into tensor<8xf32>
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %2 = tensor.extract_slice %vague[1] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %3 = tensor.cast %2 : tensor<?xf32> to tensor<2xf32>
  %4 = tensor.cast %a : tensor<3xf32> to tensor<?xf32>
  %5 = tensor.insert_slice %4 into %vague[1] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %0, %beyond, %1, %3, %5 : tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<2xf32>, tensor<?xf32>
}

func.func @writes(%t: tensor<8xf32>, %scratch: tensor<4xf32>, %v: vector<4xf32>, %n: index) -> (tensor<8xf32>, tensor<?xf32>) {
  %zero = arith.constant 0 : index
  %0 = vector.transfer_write %v, %scratch[%zero] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %1 = tensor.extract_slice %0[0] [%n] [1] : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %t[2] [%n] [1] : tensor<?xf32> into tensor<8xf32>
  %3 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %4 = vector.transfer_write %v, %3[%n] : vector<4xf32>, tensor<?xf32>
  return %2, %4 : tensor<8xf32>, tensor<?xf32>
}

func.func @read_of_cast(%t: tensor<8xf32>, %f: f32, %n: index) -> vector<4xf32> {
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %1 = vector.transfer_read %0[%n], %f : tensor<?xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

func.func @pad_types(%t: tensor<4xf32>, %f: f32, %n: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<9xf32>) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %0 = tensor.pad %t low[%zero] high[0] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.pad %t low[%two] high[1] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<?xf32>
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.pad %vague nofold low[0] high[0] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<?xf32> to tensor<?xf32>
  %3 = tensor.pad %t low[%n] high[1] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<?xf32>
  %4 = tensor.cast %3 : tensor<?xf32> to tensor<9xf32>
  return %0, %1, %2, %4 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<9xf32>
}

func.func @pad_twice(%t: tensor<4xf32>, %f: f32, %n: index) -> tensor<?xf32> {
  %0 = tensor.pad %t low[1] high[2] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<7xf32>
  %1 = tensor.pad %0 low[%n] high[3] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<7xf32> to tensor<?xf32>
  return %1 : tensor<?xf32>
}

func.func @pad_rows_then_columns(%t: tensor<20x30xf32>, %rows: index, %columns: index, %below: index, %right: index) -> tensor<6x7xf32> {
  %f = arith.constant 1.5 : f32
  %0 = tensor.extract_slice %t[3, 0] [%rows, 30] [1, 1] : tensor<20x30xf32> to tensor<?x30xf32>
  %1 = tensor.pad %0 low[0, 0] high[%below, 0] { ^bb0(%i: index, %j: index): tensor.yield %f : f32 } : tensor<?x30xf32> to tensor<6x30xf32>
  %2 = tensor.extract_slice %1[0, 5] [6, %columns] [1, 1] : tensor<6x30xf32> to tensor<6x?xf32>
  %3 = tensor.pad %2 low[0, 0] high[0, %right] { ^bb0(%i: index, %j: index): tensor.yield %f : f32 } : tensor<6x?xf32> to tensor<6x7xf32>
  return %3 : tensor<6x7xf32>
}

func.func @carried(%t: tensor<8xf32>, %f: f32, %n: index) -> tensor<?xf32> {
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.for %i = %n to %n step %n iter_args(%all = %vague) -> tensor<?xf32> {
    scf.yield %all : tensor<?xf32>
  }
  %one = arith.constant 1 : index
  %1 = scf.for %i = %one to %n step %one iter_args(%all = %0) -> tensor<?xf32> {
    %next = tensor.insert %f into %all[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %1 : tensor<?xf32>
}

func.func @shared(%t: tensor<8xf32>, %part: tensor<?xf32>) -> (tensor<?xf32>, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.forall (%i) in (8) shared_outs(%out = %vague) -> (tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [%one] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  %1 = tensor.dim %0, %zero : tensor<?xf32>
  return %0, %1 : tensor<?xf32>, index
}

func.func @one_thread(%t: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %0 = scf.forall (%i) = (3) to (4) step (1) shared_outs(%out = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

// The functions from here on keep a meaning that MLIR 22 changes.

func.func @one_thread_with_two_updates(%t: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %0 = scf.forall (%i) in (1) shared_outs(%out = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
      tensor.parallel_insert_slice %part into %out[5] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

func.func @growing(%t: tensor<8xf32>, %n: index) -> tensor<?xf32> {
  %one = arith.constant 1 : index
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.for %i = %one to %n step %one iter_args(%all = %vague) -> tensor<?xf32> {
    %next = tensor.concat dim(0) %all, %all : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

func.func @generated_before_a_store(%m: memref<4xf32>, %f: f32, %i: index) -> f32 {
  %0 = tensor.generate {
  ^bb0(%j: index):
    %old = memref.load %m[%j] : memref<4xf32>
    tensor.yield %old : f32
  } : tensor<4xf32>
  memref.store %f, %m[%i] : memref<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}
