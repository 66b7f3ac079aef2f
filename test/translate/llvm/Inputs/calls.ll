; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"

declare noundef i32 @printf(ptr readonly captures(none), ...)

; Function Attrs: memory(read, argmem: readwrite, inaccessiblemem: none)
declare fastcc i32 @may_throw(i32) #0

declare i32 @personality(...)

; Function Attrs: cold nounwind alignstack(16)
define internal amdgpu_kernel void @attributes(ptr addrspace(4) byref(i64) align 8 %0) #1 !reqd_work_group_size !1 {
  ret void
}

define void @calls(ptr %0, i32 %1) personality ptr @personality {
  %3 = tail call i32 (ptr, ...) @printf(ptr nonnull %0, i32 %1) #6
  call void %0(i32 %3) [ "deopt"(i32 %1) ]
  %4 = call i32 asm sideeffect "mov $0, $1;\0A", "=r,r"(i32 %1)
  %5 = invoke fastcc i32 @may_throw(i32 %4)
          to label %6 unwind label %7

6:                                                ; preds = %2
  ret void

7:                                                ; preds = %2
  %8 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %8
}

define void @intrinsics(ptr %0, ptr addrspace(3) %1, i64 %2, <vscale x 4 x i1> %3, double %4) {
  call void @llvm.memcpy.p0.p3.i64(ptr %0, ptr addrspace(3) align 4 %1, i64 %2, i1 false)
  %6 = call <vscale x 4 x bfloat> @llvm.masked.load.nxv4bf16.p0(ptr align 4 %0, <vscale x 4 x i1> %3, <vscale x 4 x bfloat> poison)
  %7 = call { double, i32 } @llvm.frexp.f64.i32(double %4)
  %8 = call float @llvm.experimental.constrained.fptrunc.f32.f64(double %4, metadata !"round.upward", metadata !"fpexcept.strict") #7
  %9 = call i8 @llvm.scmp.i8.i64(i64 %2, i64 %2)
  %10 = call afn double @llvm.sqrt.f64(double %4)
  ret void
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p3.i64(ptr noalias writeonly captures(none), ptr addrspace(3) noalias readonly captures(none), i64, i1 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <vscale x 4 x bfloat> @llvm.masked.load.nxv4bf16.p0(ptr captures(none), <vscale x 4 x i1>, <vscale x 4 x bfloat>) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { double, i32 } @llvm.frexp.f64.i32(double) #4

; Function Attrs: nocallback nofree nosync nounwind strictfp willreturn memory(inaccessiblemem: readwrite)
declare float @llvm.experimental.constrained.fptrunc.f32.f64(double, metadata, metadata) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare range(i8 -1, 2) i8 @llvm.scmp.i8.i64(i64, i64) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.sqrt.f64(double) #4

attributes #0 = { memory(read, argmem: readwrite, inaccessiblemem: none) }
attributes #1 = { cold nounwind alignstack=16 "key"="a\0Avalue" "no-nans-fp-math"="true" "target-cpu"="gfx90a" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind strictfp willreturn memory(inaccessiblemem: readwrite) }
attributes #6 = { convergent }
attributes #7 = { strictfp }

!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 64, i32 1, i32 1}
