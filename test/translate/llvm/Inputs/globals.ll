; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"
target datalayout = "e-A5-i64:64-p3:32:32:32:32"
target triple = "amdgcn-amd-amdhsa"

module asm "nop"

%node = type <{ ptr, <2 x i64> }>

$once = comdat any

@"a name" = linkonce_odr hidden unnamed_addr constant [14 x i8] c"quote \22 and \\\00", section "text", comdat($once)
@lds = internal addrspace(3) global [64 x float] undef, align 16
@elsewhere = external thread_local global i8
@table = private global [2 x [2 x float]] [[2 x float] [float 1.000000e+00, float 0x3FB99999A0000000], [2 x float] zeroinitializer]
@sparse = private global [3 x i16] [i16 0, i16 5, i16 0]
@blob = private global [2 x i32] [i32 1, i32 -1]
@huge = private global [1000000000 x i8] zeroinitializer
@node = global %node <{ ptr getelementptr inbounds nuw (i8, ptr @table, i64 12), <2 x i64> undef }>
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]

@other_name = weak alias i8, ptr @table

define void @start() {
  ret void
}

!llvm.ident = !{!0}
!llvm.linker.options = !{!1}
!llvm.module.flags = !{!2, !3}

!0 = !{!"a producer"}
!1 = !{!"-lm"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
