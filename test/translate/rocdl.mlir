// RUN: gpuir-translate %s --mlir-to-llvmir | FileCheck %s

llvm.func @kernel(%r: !llvm.ptr<8>, %p: !llvm.ptr<1>, %w: i32, %b: vector<2xi32>, %c: vector<8xf32>) attributes {rocdl.kernel, rocdl.waves_per_eu = 2, rocdl.reqd_work_group_size = array<i32: 8, 4, 1>} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %0 = rocdl.workitem.id.x range <i32, 0, 8> : i32
  %1 = rocdl.grid.dim.y range <i32, 1, -2147483648> : i64
  rocdl.barrier
  rocdl.s.wait.dscnt 3
  %2 = llvm.load %p {rocdl.last_use} : !llvm.ptr<1> -> f32
  rocdl.raw.ptr.buffer.atomic.fadd %2, %r, %w, %w, %zero : f32
  %3 = rocdl.update.dpp %2, %2 with 273, 15, 15, true : f32
  %4 = rocdl.wmma.f32.16x16x16.fp8_bf8 %b, %b, %c : (vector<2xi32>, vector<2xi32>, vector<8xf32>) -> vector<8xf32>
  llvm.return
}

llvm.func @limited() attributes {rocdl.kernel, rocdl.max_flat_work_group_size = 64, rocdl.uniform_work_group_size = false} {
  llvm.return
}

// CHECK: define amdgpu_kernel void @kernel(ptr addrspace(8) %0, ptr addrspace(1) %1, i32 %2, <2 x i32> %3, <8 x float> %4) #0 !reqd_work_group_size !1 {
// CHECK: %6 = call range(i32 0, 8) i32 @llvm.amdgcn.workitem.id.x()
// CHECK: %7 = call range(i64 1, 2147483648) i64 @__ockl_get_num_groups(i32 1)
// CHECK: fence syncscope("workgroup") release
// CHECK: call void @llvm.amdgcn.s.barrier()
// CHECK: fence syncscope("workgroup") acquire
// CHECK: call void @llvm.amdgcn.s.wait.dscnt(i16 3)
// CHECK: %8 = load float, ptr addrspace(1) %1, align 4, !amdgpu.last.use !2
// CHECK: %9 = call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd.f32(float %8, ptr addrspace(8) %0, i32 %2, i32 %2, i32 0)
// CHECK: %10 = call float @llvm.amdgcn.update.dpp.f32(float %8, float %8, i32 273, i32 15, i32 15, i1 true)
// CHECK: %11 = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.fp8.bf8.v8f32.v2i32(<2 x i32> %3, <2 x i32> %3, <8 x float> %4)
// CHECK: define amdgpu_kernel void @limited() #1 {
// CHECK: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
// CHECK: ; Function Attrs: convergent nocallback nofree nounwind willreturn
// CHECK: ; Function Attrs: nocallback nofree nounwind willreturn
// CHECK: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
// CHECK: ; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
// CHECK: ; Function Attrs: convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
// CHECK: attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="2" "uniform-work-group-size"="true" }
// CHECK: attributes #1 = { "amdgpu-flat-work-group-size"="1,64" "uniform-work-group-size"="false" }
// CHECK: attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
// CHECK: attributes #3 = { convergent nocallback nofree nounwind willreturn }
// CHECK: attributes #4 = { nocallback nofree nounwind willreturn }
// CHECK: attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
// CHECK: attributes #6 = { convergent nocallback nofree nounwind willreturn memory(none) }
// CHECK: attributes #7 = { convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
// CHECK: !1 = !{i32 8, i32 4, i32 1}
