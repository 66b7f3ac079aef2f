; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"

@g = global i64 0

define void @folded(ptr %0) {
  store i8 -128, ptr %0, align 1
  store i8 poison, ptr %0, align 1
  store float 0x4002AAAAA0000000, ptr %0, align 4
  store i32 -131071, ptr %0, align 4
  store <2 x i16> <i16 1, i16 4>, ptr %0, align 4
  store i64 24, ptr %0, align 4
  store i1 false, ptr %0, align 1
  store ptr addrspace(1) addrspacecast (ptr @g to ptr addrspace(1)), ptr %0, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
