; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"

%0 = type { i32 }
%1 = type { i32 }

@by_index_binary = internal constant [7 x i8] c"second\00", align 8
@by_index_module = internal global ptr null
@by_target_binary = internal constant [6 x i8] c"second", section "gpu", align 8
@by_target_module = internal global ptr null
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 123, ptr @by_index_load, ptr null }, { i32, ptr, ptr } { i32 123, ptr @by_target_load, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 123, ptr @by_index_unload, ptr null }, { i32, ptr, ptr } { i32 123, ptr @by_target_unload, ptr null }]
@by_index_kernel_name = private unnamed_addr constant [7 x i8] c"kernel\00", align 1
@by_target_kernel_name = private unnamed_addr constant [7 x i8] c"kernel\00", align 1

define void @host(i64 %0, i32 %1, ptr %2) {
  %4 = alloca %0, align 8
  %5 = alloca ptr, i64 1, align 8
  %6 = getelementptr inbounds nuw %0, ptr %4, i32 0, i32 0
  store i32 %1, ptr %6, align 4
  %7 = getelementptr ptr, ptr %5, i32 0
  store ptr %6, ptr %7, align 8
  %8 = load ptr, ptr @by_index_module, align 8
  %9 = call ptr @mgpuModuleGetFunction(ptr %8, ptr @by_index_kernel_name)
  %10 = call ptr @mgpuStreamCreate()
  call void @mgpuLaunchKernel(ptr %9, i64 %0, i64 %0, i64 %0, i64 %0, i64 %0, i64 %0, i32 0, ptr %10, ptr %5, ptr null, i64 1)
  call void @mgpuStreamSynchronize(ptr %10)
  call void @mgpuStreamDestroy(ptr %10)
  %11 = alloca %1, align 8
  %12 = alloca ptr, i64 1, align 8
  %13 = getelementptr inbounds nuw %1, ptr %11, i32 0, i32 0
  store i32 %1, ptr %13, align 4
  %14 = getelementptr ptr, ptr %12, i32 0
  store ptr %13, ptr %14, align 8
  %15 = load ptr, ptr @by_target_module, align 8
  %16 = call ptr @mgpuModuleGetFunction(ptr %15, ptr @by_target_kernel_name)
  call void @mgpuLaunchClusterKernel(ptr %16, i64 %0, i64 %0, i64 %0, i64 %0, i64 %0, i64 %0, i64 %0, i64 %0, i64 %0, i32 %1, ptr %2, ptr %12, ptr null)
  ret void
}

define internal void @by_index_load() section ".text.startup" {
entry:
  %0 = call ptr @mgpuModuleLoadJIT(ptr @by_index_binary, i32 3)
  store ptr %0, ptr @by_index_module, align 8
  ret void
}

declare ptr @mgpuModuleLoadJIT(ptr, i32)

define internal void @by_index_unload() section ".text.startup" {
entry:
  %0 = load ptr, ptr @by_index_module, align 8
  call void @mgpuModuleUnload(ptr %0)
  ret void
}

declare void @mgpuModuleUnload(ptr)

define internal void @by_target_load() section ".text.startup" {
entry:
  %0 = call ptr @mgpuModuleLoad(ptr @by_target_binary, i64 6)
  store ptr %0, ptr @by_target_module, align 8
  ret void
}

declare ptr @mgpuModuleLoad(ptr, i64)

define internal void @by_target_unload() section ".text.startup" {
entry:
  %0 = load ptr, ptr @by_target_module, align 8
  call void @mgpuModuleUnload(ptr %0)
  ret void
}

declare ptr @mgpuModuleGetFunction(ptr, ptr)

declare ptr @mgpuStreamCreate()

declare void @mgpuLaunchKernel(ptr, i64, i64, i64, i64, i64, i64, i32, ptr, ptr, ptr, i64)

declare void @mgpuStreamSynchronize(ptr)

declare void @mgpuStreamDestroy(ptr)

declare void @mgpuLaunchClusterKernel(ptr, i64, i64, i64, i64, i64, i64, i64, i64, i64, i32, ptr, ptr, ptr)

!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
