func.func @f(%i: index, %x: i32, %p: !llvm.ptr) {
  %0 = llvm.add %x, %x overflow<nsw> : i32
  %1 = llvm.getelementptr inbounds %p[%x] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  %2 = affine.linearize_index disjoint [%i, %i] by (4, 8) : index
  %3 = affine.linearize_index [%i, %i] by (%i, 8) : index
  gpu.launch blocks(%a, %b, %c) in (%d = %i, %e = %i, %f = %i) threads(%g, %h, %j) in (%k = %i, %l = %i, %m = %i) {
    gpu.terminator
  }
  "own.op"() <{kept = 1 : i32}> {also} : () -> ()
  return
}
