; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"

%pair = type { i8, double }

define float @arithmetic(i32 %0, i32 %1, float %2, <2 x half> %3) {
  %5 = add nuw nsw i32 %0, %1
  %6 = sdiv exact i32 %5, %1
  %7 = or disjoint i32 %6, %0
  %8 = trunc nsw i32 %7 to i8
  %9 = uitofp nneg i8 %8 to float
  %10 = fmul reassoc nnan float %9, %2
  %11 = fcmp true float %10, %2
  %12 = select fast i1 %11, float %10, float %2
  %13 = shufflevector <2 x half> %3, <2 x half> %3, <3 x i32> <i32 3, i32 poison, i32 0>
  %14 = freeze float %12
  ret float %14
}

define void @memory(ptr addrspace(1) %0, i64 %1, i32 %2) {
  %4 = alloca %pair, i32 %2, align 8, addrspace(5)
  %5 = getelementptr inbounds %pair, ptr addrspace(1) %0, i64 %1, i32 1
  %6 = load atomic volatile double, ptr addrspace(1) %5 syncscope("agent") acquire, align 8
  store double %6, ptr addrspace(5) %4, align 8, !nontemporal !1
  %7 = atomicrmw or ptr addrspace(1) %0, i64 %1 monotonic, align 8
  %8 = cmpxchg weak ptr addrspace(1) %0, i32 %2, i32 %2 acq_rel monotonic, align 4
  %9 = load ptr, ptr addrspace(1) %0, align 8, !invariant.load !2, !dereferenceable_or_null !3
  fence syncscope("workgroup") release
  ret void
}

define i32 @branches(i1 %0, i32 %1, i32 %2) {
  br i1 %0, label %6, label %10, !prof !4

4:                                                ; preds = %6
  %5 = phi i32 [ %1, %6 ]
  ret i32 %5

6:                                                ; preds = %6, %10, %3
  %7 = phi i32 [ %11, %10 ], [ %2, %6 ], [ %1, %3 ]
  switch i32 %7, label %4 [
    i32 -1, label %6
    i32 7, label %8
  ]

8:                                                ; preds = %9, %6
  unreachable

9:                                                ; No predecessors!
  br label %8

10:                                               ; preds = %3
  %11 = phi i32 [ %2, %3 ]
  br label %6
}

define void @jump() {
  indirectbr ptr blockaddress(@jump, %1), [label %1]

1:                                                ; preds = %0
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1}
!2 = !{}
!3 = !{i64 4}
!4 = !{!"branch_weights", i32 1, i32 9}
