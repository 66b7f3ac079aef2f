// RUN: gpuir-opt %s --convert-vector-to-llvm | FileCheck %s
// RUN: gpuir-opt %s --convert-vector-to-llvm='reassociate-fp-reductions use-vector-alignment force-32bit-vector-indices=false' \
// RUN:   | FileCheck %s --check-prefix=OPTIONS

// CHECK: llvm.func @printString(!llvm.ptr)
// CHECK: llvm.mlir.global private constant @vector_print_str(dense<[111, 107, 0]> : tensor<3xi8>)

// CHECK-LABEL: @transfer
// CHECK: %[[ROOM:[a-z0-9_]+]] = arith.subi %c9, %arg1 : index
// CHECK: %[[ROOM]]
// CHECK: index to i32
// CHECK: llvm.intr.masked.load
// CHECK-SAME: {alignment = 2 : i32}
// CHECK: llvm.store
// CHECK-SAME: {alignment = 2 : i64} : vector<3xf16>, !llvm.ptr
// OPTIONS-LABEL: @transfer
// OPTIONS: index to i64
// OPTIONS: {alignment = 8 : i32}
func.func @transfer(%buffer: memref<9xf16>, %i: index, %pad: f16) {
  %0 = vector.transfer_read %buffer[%i], %pad : memref<9xf16>, vector<3xf16>
  vector.transfer_write %0, %buffer[%i] {in_bounds = [true]} : vector<3xf16>, memref<9xf16>
  return
}

// CHECK-LABEL: @reductions
// CHECK: "llvm.intr.vector.reduce.fadd"(%0, %arg0) <{fastmathFlags = #llvm.fastmath<nnan>}>
// CHECK: llvm.mlir.constant(127 : i8)
// CHECK: "llvm.intr.vp.reduce.smin"
// OPTIONS: #llvm.fastmath<nnan, reassoc>
func.func @reductions(%v: vector<5xf32>, %w: vector<5xi8>, %mask: vector<5xi1>) -> (f32, i8) {
  %0 = vector.reduction <add>, %v fastmath<nnan> : vector<5xf32> into f32
  %1 = vector.mask %mask { vector.reduction <minsi>, %w : vector<5xi8> into i8 } : vector<5xi1> -> i8
  return %0, %1 : f32, i8
}

// CHECK-LABEL: @rows
// CHECK: llvm.extractvalue %{{[0-9]+}}[1] : !llvm.array<2 x vector<2xi8>>
// CHECK: [0, 2, 1, 3] : vector<2xi8>
// CHECK-NOT: vector.
func.func @rows(%m: vector<2x2xi8>) -> vector<2x4xi8> {
  %0 = vector.interleave %m, %m : vector<2x2xi8> -> vector<2x4xi8>
  return %0 : vector<2x4xi8>
}

// CHECK-LABEL: @scalable
// CHECK: llvm.intr.stepvector : vector<[2]xi32>
// CHECK: llvm.intr.vector.insert
func.func @scalable(%m: vector<2x[2]xi8>, %n: index) -> (vector<[2]xi1>, vector<[4]xi8>) {
  %0 = vector.create_mask %n : vector<[2]xi1>
  %1 = vector.shape_cast %m : vector<2x[2]xi8> to vector<[4]xi8>
  return %0, %1 : vector<[2]xi1>, vector<[4]xi8>
}

// CHECK-LABEL: func.func @prints
// CHECK: arith.extsi %arg0 : i16 to i64
// CHECK-NEXT: llvm.call @printI64
// CHECK-NEXT: llvm.call @printComma
func.func @prints(%n: i16) {
  vector.print %n : i16 punctuation <comma>
  vector.print str "ok"
  return
}
