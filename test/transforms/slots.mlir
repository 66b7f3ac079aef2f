// RUN: gpuir-opt %s --sroa --verify-results | FileCheck %s --check-prefixes=BOTH,SPLIT
// RUN: gpuir-opt %s --sroa --mem2reg --verify-results | FileCheck %s --check-prefixes=BOTH,PROMOTE

// BOTH: module {
// SPLIT-LABEL: func.func @sum(
// SPLIT-SAME: %[[ARG0:.*]]: i8) -> i8 {
// SPLIT-NEXT: %[[C0:.*]] = arith.constant 0 : index
// SPLIT-NEXT: %[[C1:.*]] = arith.constant 1 : index
// SPLIT-NEXT: %[[C1_I8:.*]] = arith.constant 1 : i8
// SPLIT-NEXT: %[[ALLOCA:.*]] = memref.alloca() : memref<i8>
// SPLIT-NEXT: %[[ALLOCA_0:.*]] = memref.alloca() : memref<i8>
// SPLIT-NEXT: memref.store %[[ARG0]], %[[ALLOCA_0]][] : memref<i8>
// SPLIT-NEXT: memref.store %[[C1_I8]], %[[ALLOCA]][] : memref<i8>
// SPLIT-NEXT: cf.br ^bb1
// SPLIT-NEXT: ^bb1:  // 2 preds: ^bb0, ^bb1
// SPLIT-NEXT: %[[LOAD:.*]] = memref.load %[[ALLOCA_0]][] : memref<i8>
// SPLIT-NEXT: %[[LOAD_1:.*]] = memref.load %[[ALLOCA]][] : memref<i8>
// SPLIT-NEXT: %[[SUBI:.*]] = arith.subi %[[LOAD]], %[[C1_I8]] : i8
// SPLIT-NEXT: %[[ADDI:.*]] = arith.addi %[[LOAD_1]], %[[LOAD]] : i8
// SPLIT-NEXT: memref.store %[[SUBI]], %[[ALLOCA_0]][] : memref<i8>
// SPLIT-NEXT: memref.store %[[ADDI]], %[[ALLOCA]][] : memref<i8>
// SPLIT-NEXT: %[[CMPI:.*]] = arith.cmpi ne, %[[SUBI]], %[[C1_I8]] : i8
// SPLIT-NEXT: cf.cond_br %[[CMPI]], ^bb1, ^bb2
// SPLIT-NEXT: ^bb2:  // pred: ^bb1
// SPLIT-NEXT: %[[LOAD_2:.*]] = memref.load %[[ALLOCA]][] : memref<i8>
// SPLIT-NEXT: return %[[LOAD_2]] : i8
// SPLIT-NEXT: }
// PROMOTE-LABEL: func.func @sum(
// PROMOTE-SAME: %[[ARG0:.*]]: i8) -> i8 {
// PROMOTE-NEXT: %[[C0:.*]] = arith.constant 0 : index
// PROMOTE-NEXT: %[[C1:.*]] = arith.constant 1 : index
// PROMOTE-NEXT: %[[C1_I8:.*]] = arith.constant 1 : i8
// PROMOTE-NEXT: cf.br ^bb1(%[[C1_I8]], %[[ARG0]] : i8, i8)
// PROMOTE-NEXT: ^bb1(%[[VALUE:.*]]: i8, %[[VALUE_1:.*]]: i8):  // 2 preds: ^bb0, ^bb1
// PROMOTE-NEXT: %[[SUBI:.*]] = arith.subi %[[VALUE_1]], %[[C1_I8]] : i8
// PROMOTE-NEXT: %[[ADDI:.*]] = arith.addi %[[VALUE]], %[[VALUE_1]] : i8
// PROMOTE-NEXT: %[[CMPI:.*]] = arith.cmpi ne, %[[SUBI]], %[[C1_I8]] : i8
// PROMOTE-NEXT: cf.cond_br %[[CMPI]], ^bb1(%[[ADDI]], %[[SUBI]] : i8, i8), ^bb2
// PROMOTE-NEXT: ^bb2:  // pred: ^bb1
// PROMOTE-NEXT: return %[[ADDI]] : i8
// PROMOTE-NEXT: }
func.func @sum(%n: i8) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i8
  %pair = memref.alloca() : memref<2xi8>
  memref.store %n, %pair[%c0] : memref<2xi8>
  memref.store %one, %pair[%c1] : memref<2xi8>
  cf.br ^again
^again:
  %left = memref.load %pair[%c0] : memref<2xi8>
  %total = memref.load %pair[%c1] : memref<2xi8>
  %fewer = arith.subi %left, %one : i8
  %more = arith.addi %total, %left : i8
  memref.store %fewer, %pair[%c0] : memref<2xi8>
  memref.store %more, %pair[%c1] : memref<2xi8>
  %goes_on = arith.cmpi ne, %fewer, %one : i8
  cf.cond_br %goes_on, ^again, ^end
^end:
  %result = memref.load %pair[%c1] : memref<2xi8>
  return %result : i8
}

// SPLIT-LABEL: llvm.func @other_types(
// SPLIT-SAME: %[[ARG0:.*]]: i8, %[[ARG1:.*]]: i16) -> f32 {
// SPLIT-NEXT: %[[CONSTANT:.*]] = llvm.mlir.constant(1 : i32) : i32
// SPLIT-NEXT: %[[CONSTANT_1:.*]] = llvm.mlir.constant(8 : i32) : i32
// SPLIT-NEXT: %[[ALLOCA:.*]] = llvm.alloca %[[CONSTANT]] x i32 : (i32) -> !llvm.ptr
// SPLIT-NEXT: %[[CONSTANT_2:.*]] = llvm.mlir.constant(4 : i32) : i32
// SPLIT-NEXT: "llvm.intr.memset"(%[[ALLOCA]], %[[ARG0]], %[[CONSTANT_2]]) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
// SPLIT-NEXT: llvm.store %[[ARG1]], %[[ALLOCA]] : i16, !llvm.ptr
// SPLIT-NEXT: %[[LOAD:.*]] = llvm.load %[[ALLOCA]] : !llvm.ptr -> f32
// SPLIT-NEXT: llvm.return %[[LOAD]] : f32
// SPLIT-NEXT: }
// PROMOTE-LABEL: llvm.func @other_types(
// PROMOTE-SAME: %[[ARG0:.*]]: i8, %[[ARG1:.*]]: i16) -> f32 {
// PROMOTE-NEXT: %[[CONSTANT:.*]] = llvm.mlir.constant(1 : i32) : i32
// PROMOTE-NEXT: %[[CONSTANT_1:.*]] = llvm.mlir.constant(8 : i32) : i32
// PROMOTE-NEXT: %[[CONSTANT_2:.*]] = llvm.mlir.constant(4 : i32) : i32
// PROMOTE-NEXT: %[[ZEXT:.*]] = llvm.zext %[[ARG0]] : i8 to i32
// PROMOTE-NEXT: %[[CONSTANT_3:.*]] = llvm.mlir.constant(8 : i32) : i32
// PROMOTE-NEXT: %[[SHL:.*]] = llvm.shl %[[ZEXT]], %[[CONSTANT_3]] : i32
// PROMOTE-NEXT: %[[OR:.*]] = llvm.or %[[ZEXT]], %[[SHL]] : i32
// PROMOTE-NEXT: %[[CONSTANT_4:.*]] = llvm.mlir.constant(16 : i32) : i32
// PROMOTE-NEXT: %[[SHL_1:.*]] = llvm.shl %[[OR]], %[[CONSTANT_4]] : i32
// PROMOTE-NEXT: %[[OR_1:.*]] = llvm.or %[[OR]], %[[SHL_1]] : i32
// PROMOTE-NEXT: %[[ZEXT_1:.*]] = llvm.zext %[[ARG1]] : i16 to i32
// PROMOTE-NEXT: %[[CONSTANT_5:.*]] = llvm.mlir.constant(-65536 : i32) : i32
// PROMOTE-NEXT: %[[AND:.*]] = llvm.and %[[OR_1]], %[[CONSTANT_5]] : i32
// PROMOTE-NEXT: %[[OR_2:.*]] = llvm.or %[[AND]], %[[ZEXT_1]] : i32
// PROMOTE-NEXT: %[[BITCAST:.*]] = llvm.bitcast %[[OR_2]] : i32 to f32
// PROMOTE-NEXT: llvm.return %[[BITCAST]] : f32
// PROMOTE-NEXT: }
llvm.func @other_types(%byte: i8, %half: i16) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %eight = llvm.mlir.constant(8 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i32, i32)> : (i32) -> !llvm.ptr
  "llvm.intr.memset"(%slot, %byte, %eight) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  %second = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32)>
  llvm.store %half, %second : i16, !llvm.ptr
  %0 = llvm.load %second : !llvm.ptr -> f32
  llvm.return %0 : f32
}

// A copy needs no alignment, so the load that takes its place has none. MLIR's needs 4.
// SPLIT-LABEL: llvm.func @unaligned(
// SPLIT-SAME: %[[ARG0:.*]]: !llvm.ptr) -> i32 {
// SPLIT-NEXT: %[[CONSTANT:.*]] = llvm.mlir.constant(1 : i32) : i32
// SPLIT-NEXT: %[[CONSTANT_1:.*]] = llvm.mlir.constant(4 : i32) : i32
// SPLIT-NEXT: %[[ALLOCA:.*]] = llvm.alloca %[[CONSTANT]] x i32 : (i32) -> !llvm.ptr
// SPLIT-NEXT: %[[GETELEMENTPTR:.*]] = llvm.getelementptr %[[ARG0]][1] : (!llvm.ptr) -> !llvm.ptr, i8
// SPLIT-NEXT: "llvm.intr.memcpy"(%[[ALLOCA]], %[[GETELEMENTPTR]], %[[CONSTANT_1]]) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
// SPLIT-NEXT: %[[LOAD:.*]] = llvm.load %[[ALLOCA]] : !llvm.ptr -> i32
// SPLIT-NEXT: llvm.return %[[LOAD]] : i32
// SPLIT-NEXT: }
// PROMOTE-LABEL: llvm.func @unaligned(
// PROMOTE-SAME: %[[ARG0:.*]]: !llvm.ptr) -> i32 {
// PROMOTE-NEXT: %[[CONSTANT:.*]] = llvm.mlir.constant(1 : i32) : i32
// PROMOTE-NEXT: %[[CONSTANT_1:.*]] = llvm.mlir.constant(4 : i32) : i32
// PROMOTE-NEXT: %[[GETELEMENTPTR:.*]] = llvm.getelementptr %[[ARG0]][1] : (!llvm.ptr) -> !llvm.ptr, i8
// PROMOTE-NEXT: %[[LOAD:.*]] = llvm.load %[[GETELEMENTPTR]] {alignment = 1 : i64} : !llvm.ptr -> i32
// PROMOTE-NEXT: llvm.return %[[LOAD]] : i32
// PROMOTE-NEXT: }
llvm.func @unaligned(%bytes: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %odd = llvm.getelementptr %bytes[1] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memcpy"(%slot, %odd, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  %0 = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// The bytes between the members are copied too.
// BOTH-LABEL: llvm.func @padding(
// BOTH-SAME: %[[ARG0:.*]]: !llvm.ptr, %[[ARG1:.*]]: !llvm.ptr) {
// BOTH-NEXT: %[[CONSTANT:.*]] = llvm.mlir.constant(1 : i32) : i32
// BOTH-NEXT: %[[CONSTANT_1:.*]] = llvm.mlir.constant(8 : i32) : i32
// BOTH-NEXT: %[[ALLOCA:.*]] = llvm.alloca %[[CONSTANT]] x !llvm.struct<(i8, i32)> : (i32) -> !llvm.ptr
// BOTH-NEXT: "llvm.intr.memcpy"(%[[ALLOCA]], %[[ARG0]], %[[CONSTANT_1]]) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
// BOTH-NEXT: "llvm.intr.memcpy"(%[[ARG1]], %[[ALLOCA]], %[[CONSTANT_1]]) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
// BOTH-NEXT: llvm.return
// BOTH-NEXT: }
// BOTH-NEXT: }
llvm.func @padding(%from: !llvm.ptr, %to: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %eight = llvm.mlir.constant(8 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i8, i32)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%slot, %from, %eight) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memcpy"(%to, %slot, %eight) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return
}
