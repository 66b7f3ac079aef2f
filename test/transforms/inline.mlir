// RUN: gpuir-opt %s --inline --split-input-file | FileCheck %s

// A private function goes with its last call, and the caller is simplified.
// CHECK:      func.func @twelve() -> i32 {
// CHECK-NEXT: %c12_i32 = arith.constant 12 : i32
// CHECK-NEXT: return %c12_i32 : i32
// CHECK-NEXT: }
func.func private @double(%a: i32) -> i32 {
  %sum = arith.addi %a, %a : i32
  return %sum : i32
}
func.func @twelve() -> i32 {
  %three = arith.constant 3 : i32
  %six = call @double(%three) : (i32) -> i32
  %function = constant @double : (i32) -> i32
  %twelve = call_indirect %function(%six) : (i32) -> i32
  return %twelve : i32
}

// -----

// Several blocks fit a function's body, but not a loop's.
// CHECK:      func.func private @effect()
// CHECK-NEXT: func.func private @maybe(%arg0: i1) {
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @effect() : () -> ()
// CHECK-NEXT: return
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: func.func @both(%arg0: i1, %arg1: index, %arg2: index) {
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @effect() : () -> ()
// CHECK-NEXT: cf.br ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: scf.for %arg3 = %arg1 to %arg2 step %arg1 {
// CHECK-NEXT: func.call @maybe(%arg0) : (i1) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func private @effect()
func.func private @maybe(%c: i1) {
  cf.cond_br %c, ^run, ^skip
^run:
  call @effect() : () -> ()
  return
^skip:
  return
}
func.func @both(%c: i1, %i: index, %n: index) {
  call @maybe(%c) : (i1) -> ()
  scf.for %j = %i to %n step %i {
    func.call @maybe(%c) : (i1) -> ()
  }
  return
}

// -----

// CHECK:      func.func private @recursive() {
// CHECK-NEXT: call @recursive() : () -> ()
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: func.func private @kept() attributes {no_inline} {
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: func.func @neither() {
// CHECK-NEXT: call @recursive() : () -> ()
// CHECK-NEXT: call @kept() : () -> ()
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
func.func private @kept() attributes {no_inline} {
  return
}
func.func @neither() {
  call @recursive() : () -> ()
  call @kept() : () -> ()
  return
}

// -----

// A byval argument is copied, and an alloca moves to the caller's entry with markers of its lifetime.
// CHECK:      llvm.func @use(!llvm.ptr, !llvm.ptr)
// CHECK-NEXT: llvm.func @caller(%arg0: !llvm.ptr) {
// CHECK-NEXT: %0 = llvm.mlir.constant(8 : i64) : i64
// CHECK-NEXT: %1 = llvm.mlir.constant(1 : i64) : i64
// CHECK-NEXT: %2 = llvm.alloca %1 x i32 : (i64) -> !llvm.ptr
// CHECK-NEXT: %3 = llvm.alloca %1 x f64 {alignment = 8 : i64} : (i64) -> !llvm.ptr
// CHECK-NEXT: "llvm.intr.memcpy"(%3, %arg0, %0) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
// CHECK-NEXT: llvm.intr.lifetime.start %2 : !llvm.ptr
// CHECK-NEXT: llvm.call @use(%3, %2) : (!llvm.ptr, !llvm.ptr) -> ()
// CHECK-NEXT: llvm.intr.lifetime.end %2 : !llvm.ptr
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
llvm.func @use(!llvm.ptr, !llvm.ptr)
llvm.func @callee(%p: !llvm.ptr {llvm.byval = f64}) attributes {sym_visibility = "private"} {
  %one = llvm.mlir.constant(1 : i64) : i64
  %local = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  llvm.call @use(%p, %local) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
llvm.func @caller(%p: !llvm.ptr) {
  llvm.call @callee(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// Each noalias parameter becomes a scope.
// CHECK:      #alias_scope_domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "copy">
// CHECK-NEXT: #alias_scope = #llvm.alias_scope<id = distinct[1]<>, domain = #alias_scope_domain>
// CHECK-NEXT: #alias_scope1 = #llvm.alias_scope<id = distinct[2]<>, domain = #alias_scope_domain>
// CHECK-NEXT: module {
// CHECK-NEXT: llvm.func @copies(%arg0: !llvm.ptr, %arg1: !llvm.ptr) {
// CHECK-NEXT: llvm.intr.experimental.noalias.scope.decl #alias_scope
// CHECK-NEXT: llvm.intr.experimental.noalias.scope.decl #alias_scope1
// CHECK-NEXT: %0 = llvm.load %arg1 {alias_scopes = [#alias_scope1], noalias_scopes = [#alias_scope]} : !llvm.ptr -> f32
// CHECK-NEXT: llvm.store %0, %arg0 {alias_scopes = [#alias_scope], noalias_scopes = [#alias_scope1]} : f32, !llvm.ptr
// CHECK-NEXT: llvm.return
// CHECK-NEXT: }
// CHECK-NEXT: }
llvm.func @copy(%to: !llvm.ptr {llvm.noalias}, %from: !llvm.ptr {llvm.noalias}) attributes {sym_visibility = "private"} {
  %value = llvm.load %from : !llvm.ptr -> f32
  llvm.store %value, %to : f32, !llvm.ptr
  llvm.return
}
llvm.func @copies(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.call @copy(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
