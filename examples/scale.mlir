// Multiplies each element of an array by a factor, with one thread an element.
// With kernels/drivers/scale.mlir, it turns 1, 2, 3, 4 into 2.5, 5, 7.5, 10.
gpu.module @kernels {
  llvm.func @scale(%data: !llvm.ptr<1>, %factor: f32) attributes {gpu.kernel, rocdl.kernel} {
    %thread = rocdl.workitem.id.x : i32
    %element = llvm.getelementptr %data[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f32
    %old = llvm.load %element : !llvm.ptr<1> -> f32
    %new = llvm.fmul %old, %factor : f32
    llvm.store %new, %element : f32, !llvm.ptr<1>
    llvm.return
  }
}
