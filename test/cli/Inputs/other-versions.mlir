// CHECK: note: MLIR 22 has removed 'vector.splat'; use 'vector.broadcast'
vector.splat
// -----
// CHECK: warning: MLIR 22 has no op 'nvvm.mbarrier.inval.shared'
// CHECK: note: MLIR 22 has renamed 'nvvm.mbarrier.inval.shared'; use 'nvvm.mbarrier.inval'
"nvvm.mbarrier.inval.shared"() : () -> ()
// -----
// CHECK: note: 'gpu.ballot' was added after MLIR 22; use 'nvvm.vote.sync ballot' or 'rocdl.ballot'
gpu.ballot
// -----
// CHECK-NOT: Dialect
// CHECK: error: custom op 'gpu.barrier' has no clause 'memfence'
// CHECK: note: the clause 'memfence' was added after MLIR 22; leave it out
gpu.barrier memfence [#gpu.address_space<workgroup>]
// -----
// CHECK: note: the attribute 'address_spaces' was added after MLIR 22
"gpu.barrier"() <{address_spaces = []}> : () -> ()
// -----
// CHECK: note: the flag 'nneg' was added after MLIR 22
func.func @f(%x: i8) {
  %0 = arith.extui %x nneg : i8 to i32
}
// -----
// CHECK: warning: 'arith.addf' op has no property 'roundingmode', which is dropped
// CHECK: note: the attribute 'roundingmode' was added after MLIR 22
%x = arith.constant 1.0 : f32
%0 = "arith.addf"(%x, %x) <{roundingmode = 1 : i32}> : (f32, f32) -> f32
// -----
// CHECK: error: 'rocdl.s.wait.dscnt' op requires attribute 'count'
// CHECK: note: MLIR 22 has renamed the attribute 'id'; use 'count'
"rocdl.s.wait.dscnt"() <{id = 0 : i16}> : () -> ()
// -----
// CHECK: note: MLIR 21 has removed '!llvm.vec'; use the builtin 'vector'
llvm.func @f(!llvm.vec<4 x ptr>)
// -----
// CHECK: note: MLIR 22 has the dialect 'tosa', but gpuir does not
tosa.add
// -----
// CHECK: note: MLIR 22 has the dialect 'emitc', but gpuir does not
"emitc.add"() : () -> ()
// -----
// CHECK: note: MLIR 22 has the dialect 'async', but gpuir does not
func.func private @f(!async.token)
// -----
// CHECK: note: MLIR 22 has renamed the dialect 'mesh'; use 'shard'
mesh.shard
