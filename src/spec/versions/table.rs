//! What other versions of MLIR have and 22 does not.
//!
//! The older names are those of the releases 17, 19, 20 and 21. The newer ones are from development builds up to 24.

use super::change::Fate::{Added, Removed, Renamed};
use super::change::Sort::{AttrOrType, Clause, Dialect, Op, Option, Pass, Property};
use super::change::{Change, Fate, Sort};

/// The dialects of `mlir-opt` 22, but for those that test it.
pub const MLIR_DIALECTS: &str = "acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf \
    complex dlti emitc func gpu index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr \
    quant rocdl scf shape shard smt sparse_tensor spirv tensor tosa transform ub vector wasmssa x86vector xegpu xevm";

const fn row(sort: Sort, names: &'static str, fate: Fate) -> Change {
    Change::new(sort, names, fate)
}

const AMD_PASSES: &str = "amdgpu-emulate-atomics convert-{amdgpu,gpu,math}-to-rocdl convert-arith-to-amdgpu";
const AMD_TARGETS: &str = "rocdl-attach-target gpu-lower-to-rocdl-pipeline";
const ROUNDING_OPS: &str = "arith.{addf,subf,mulf,divf} math.fma";
const UNSIGNED_CASTS: &str = "arith.{extui,uitofp,index_castui}";
const CALL_INTRINSIC: &str = "call its intrinsic with 'llvm.call_intrinsic'";
const LEAVE_OUT: &str = "leave it out";

pub const CHANGES: &[Change] = &[
    // Ops of older versions.
    row(Op, "vector.splat", Removed(22)).advise("use 'vector.broadcast'").edit(&[
        (r#""vector\.splat""#, r#""vector.broadcast""#),
        (r"vector\.splat( [^:]*): *(vector<(?:\[?[0-9]+\]?x)*([^>]+)>)", "vector.broadcast$1: $3 to $2"),
    ]),
    row(Op, "vector.extractelement", Removed(22)).advise("use 'vector.extract', whose position is an index").edit(&[(
        r"vector\.extractelement( [^\[]+\[)(?:(%[^ :]+) *: *index)?\] *: *(vector<(?:\[?[0-9]+\]?x)?([^>]+)>)",
        "vector.extract$1$2] : $4 from $3",
    )]),
    row(Op, "vector.insertelement", Removed(22)).advise("use 'vector.insert', whose position is an index").edit(&[(
        r"vector\.insertelement( [^\[]+\[)(?:(%[^ :]+) *: *index)?\] *: *(vector<(?:\[?[0-9]+\]?x)?([^>]+)>)",
        "vector.insert$1$2] : $4 into $3",
    )]),
    row(Op, "vector.matrix_multiply", Removed(22)).advise("use 'vector.contract' or 'llvm.intr.matrix.multiply'"),
    row(Op, "vector.flat_transpose", Removed(22)).advise("use 'vector.transpose' or 'llvm.intr.matrix.transpose'"),
    row(Op, "vector.reshape", Removed(20)).advise("use 'vector.shape_cast'"),
    row(Op, "vector.warp_execute_on_lane_0", Renamed(20, "gpu.warp_execute_on_lane_0"))
        .advise("its body ends in 'gpu.yield'"),
    row(Op, "arith.{max,min}f", Renamed(19, "arith.{}imumf")),
    row(Op, "memref.tensor_store", Removed(19)).advise("use 'bufferization.materialize_in_destination'"),
    row(Op, "llvm.mlir.null", Renamed(19, "llvm.mlir.zero")),
    row(Op, "llvm.intr.experimental.stepvector", Renamed(20, "llvm.intr.stepvector")),
    row(Op, "rocdl.buffer.{load,store}", Removed(19)).advise("use 'rocdl.raw.ptr.buffer.load' or its 'store'"),
    row(Op, "rocdl.waitcnt", Renamed(21, "rocdl.s.waitcnt")),
    row(Op, "nvvm.cvt.float.to.tf32", Renamed(21, "nvvm.convert.float.to.tf32")),
    row(Op, "nvvm.vote.ballot.sync", Removed(21))
        .advise("use 'nvvm.vote.sync ballot'")
        .edit(&[(r"nvvm\.vote\.ballot\.sync( [^:]*):", "nvvm.vote.sync ballot$1->")]),
    row(
        Op,
        "nvvm.{cp.async.mbarrier.arrive,mbarrier.init,mbarrier.inval,mbarrier.arrive,mbarrier.arrive.expect_tx,\
         mbarrier.arrive.nocomplete,mbarrier.test.wait,mbarrier.try_wait.parity}.shared",
        Renamed(22, "nvvm.{}"),
    ),
    row(Op, "nvvm.griddepcontrol.wait", Removed(22))
        .advise("use 'nvvm.griddepcontrol wait'")
        .edit(&[(r"nvvm\.griddepcontrol\.wait($| )", "nvvm.griddepcontrol wait$1")]),
    row(Op, "nvvm.griddepcontrol.launch.dependents", Removed(22))
        .advise("use 'nvvm.griddepcontrol launch_dependents'")
        .edit(&[(r"nvvm\.griddepcontrol\.launch\.dependents($| )", "nvvm.griddepcontrol launch_dependents$1")]),
    row(Op, "nvvm.prefetch.tensormap", Removed(22))
        .advise("use 'nvvm.prefetch tensormap'")
        .edit(&[(r"nvvm\.prefetch\.tensormap ", "nvvm.prefetch tensormap, ")]),
    // Their syntax.
    row(Clause(r"mfma *[%(]"), "the sizes as attributes", Removed(22))
        .of("amdgpu.{mfma,scaled_mfma}")
        .advise("write them after the name, as MxNxK")
        .edit(&[
            (
                r"(amdgpu\.[a-z_]*mfma) *([^{]*) \{k = ([0-9]+) : i32, m = ([0-9]+) : i32, n = ([0-9]+) : i32\}",
                "$1 ${4}x${5}x$3 $2",
            ),
            (
                r"(amdgpu\.mfma) ([^{]*\{[^}]*), k = ([0-9]+) : i32, m = ([0-9]+) : i32, n = ([0-9]+) : i32",
                "$1 ${4}x${5}x$3 $2",
            ),
        ]),
    row(Clause(r"wmma +%"), "the form without sizes", Removed(22))
        .of("amdgpu.wmma")
        .advise("write them after the name, as MxNxK")
        .edit(&[(r"amdgpu\.wmma +%", "amdgpu.wmma 16x16x16 %")]),
    row(Clause(r"(signal|wait) +-?[0-9]"), "the bare barrier number", Removed(22))
        .of("rocdl.s.barrier.{signal,wait}")
        .advise("write 'id =' before it")
        .edit(&[(r"(barrier\.(?:signal|wait)) +", "$1 id = ")]),
    row(Clause(r"(start|end) +-?[0-9]"), "the size", Removed(22))
        .of("llvm.intr.lifetime.{start,end}")
        .advise(LEAVE_OUT)
        .edit(&[(r"(lifetime\.(?:start|end)) +-?[0-9]+ *,", "$1")]),
    row(Clause(r"tors *\{"), "the lists in braces", Removed(21))
        .of("llvm.mlir.global_{c,d}tors")
        .advise("write them without, and add 'data = [#llvm.zero]' with an item for each function"),
    // Their attributes and types.
    row(AttrOrType, "!llvm.vec", Removed(21)).advise("use the builtin 'vector'").edit(&[
        (r"!llvm\.vec<([0-9]+) *x *(ptr(?:<[0-9]+>)?)>", "vector<${1}x!llvm.$2>"),
        (r"!llvm\.vec<\? *x *([0-9]+) *x *(ptr(?:<[0-9]+>)?)>", "vector<[$1]x!llvm.$2>"),
    ]),
    row(AttrOrType, "#nvvm.tcgen05_group", Renamed(22, "#nvvm.cta_group")),
    row(AttrOrType, "#nvvm.convert_fp{6,8}_type", Removed(22)).advise("give the builtin float type, such as f8E4M3FN"),
    row(Property, "type", Removed(22))
        .of("nvvm.convert.{bf16x2,f16x2,f32x2}.to.f8x2 nvvm.convert.f32x2.to.f6x2")
        .advise("use 'dstTy', which holds a builtin float type"),
    row(Property, "id", Renamed(22, "count")).of("rocdl.s.wait.dscnt"),
    row(Property, "kernelFunc", Removed(22)).of("gpu.launch").advise("use 'function', a flat symbol reference"),
    row(Property, "kernelModule", Removed(22)).of("gpu.launch").advise("use 'module', a flat symbol reference"),
    row(Property, "memory", Removed(20)).of("llvm.func").advise("use 'memory_effects'"),
    row(Property, "{approx_func,unsafe}_fp_math", Removed(22)).of("llvm.func").advise("set fast-math flags on the ops"),
    row(Property, "dbg_expr", Removed(20)).of("llvm.mlir.global").advise("use 'dbg_exprs', an array"),
    row(Property, "inbounds", Removed(21)).of("llvm.getelementptr").advise("use 'noWrapFlags = 3 : i32'"),
    row(Property, "reassoc", Removed(19)).of("llvm.intr.vector.reduce.{fadd,fmul}").advise("use 'fastmathFlags'"),
    row(Property, "transp", Removed(19)).of("vector.transpose").advise("use 'permutation', a dense array"),
    row(Property, "position", Removed(19)).of("vector.{extract,insert}").advise("use 'static_position', a dense array"),
    // Their dialects, passes and options.
    row(Dialect, "mesh", Renamed(22, "shard")),
    row(Dialect, "polynomial", Removed(21)),
    row(Pass, "gpu-to-{cubin,hsaco}", Removed(19))
        .advise("use 'nvvm-attach-target' or 'rocdl-attach-target', and then 'gpu-module-to-binary'"),
    row(Pass, "{arith,bufferization,linalg,shape,tensor,vector}-bufferize", Removed(19))
        .advise("use 'one-shot-bufferize'"),
    row(Pass, "{finalizing,func,scf}-bufferize", Removed(20)).advise("use 'one-shot-bufferize'"),
    row(Pass, "buffer-deallocation", Removed(21)).advise("use 'buffer-deallocation-pipeline'"),
    row(Pass, "arith-int-narrowing", Removed(20)).advise("use 'arith-int-range-narrowing'"),
    row(Pass, "math-legalize-to-f32", Removed(20)).advise("use 'math-extend-to-supported-types'"),
    row(Pass, "sparse-compiler", Renamed(19, "sparsifier")),
    row(Pass, "convert-mesh-to-mpi", Renamed(22, "convert-shard-to-mpi")),
    row(Pass, "mesh-spmdization", Renamed(22, "shard-partition")),
    row(Pass, "linalg-named-op-conversion", Removed(22)),
    row(Pass, "openacc-legalize-data", Renamed(20, "openacc-legalize-data-values")),
    row(Pass, "llvm-type-consistency convert-linalg-to-llvm", Removed(19)).advise(LEAVE_OUT),
    row(Pass, "allocate-arm-sme-tiles post-sparsification-rewrite", Removed(19)),
    row(Pass, "convert-gpu-launch-to-vulkan-launch launch-func-to-vulkan", Removed(20)),
    row(Pass, "convert-to-spirv", Removed(21)),
    row(Option, "use-opaque-pointers", Removed(19)).advise("leave it out, since all pointers are opaque"),
    row(Option, "data-layout", Removed(19)).of("convert-func-to-llvm").advise("use 'set-llvm-module-datalayout'"),
    row(Option, "gpu-binary-annotation", Removed(19)).of("gpu-to-llvm").advise("objects are held by 'gpu.binary'"),
    row(Option, "enable-arm-sme", Removed(19)).of("convert-vector-to-llvm"),
    row(Option, "vector-transform-options", Removed(21))
        .of("convert-vector-to-llvm")
        .advise("use 'vector-contract-lowering' and 'vector-transpose-lowering'"),
    // Ops of newer versions.
    row(Op, "arith.convertf", Added).advise("use 'arith.extf' to a wider type, and then 'arith.truncf'"),
    row(Op, "arith.subui_extended", Added).advise("use 'arith.subi' and 'arith.cmpi ult'"),
    row(Op, "arith.{maximumnumf,minimumnumf,flush_denormals}", Added),
    row(Op, "gpu.ballot", Added).advise("use 'nvvm.vote.sync ballot' or 'rocdl.ballot'"),
    row(Op, "gpu.initialize_named_barrier nvgpu.{addf,subf,extf,truncf}", Added),
    row(Op, "llvm.ptrtoaddr", Added).advise("use 'llvm.ptrtoint'"),
    row(Op, "llvm.named_metadata llvm.mlir.metadata_as_value", Added),
    row(
        Op,
        "llvm.intr.{arithmetic.fence,clmul,fake.use,maximumnum,minimumnum,modf,pdep,pext,smulh,umulh,vector.repeat} \
         llvm.intr.vector.reduce.{fmaximumnum,fminimumnum} llvm.intr.vp.reduce.{fmaximum,fminimum} \
         llvm.intr.coro.{alloc,dead,destroy,done,frame,is_in_ramp,noop} \
         llvm.intr.coro.await.suspend.{bool,handle,void}",
        Added,
    )
    .advise(CALL_INTRINSIC),
    row(
        Op,
        "llvm.intr.experimental.constrained.{fadd,fsub,fmul,fdiv,frem,fma,fmuladd,fcmp,fcmps,fptosi,fptoui,sqrt,pow,\
         powi,ldexp,exp,exp2,log,log2,log10,sin,cos,tan,asin,acos,atan,atan2,sinh,cosh,tanh,ceil,floor,trunc,round,\
         roundeven,rint,nearbyint,lrint,llrint,lround,llround,maximum,minimum,maxnum,minnum}",
        Added,
    ),
    row(Op, "nvvm.{addf,subf,mulf,divf,fma,sqrt,sqrt.approx,rsqrt,sin,cos,ex2,log2}", Added).advise(CALL_INTRINSIC),
    row(
        Op,
        "nvvm.{barrier.reduction,compare.and.set,movmatrix,mbarrier.check_layout,prefetch.valid_addr} \
         nvvm.convert.{bf16x2,f16x2}.to.f4x2 nvvm.convert.{bf16x2,f16x2}.to.f6x2 nvvm.convert.{bf16x2,f32x2}.to.s2f6x2 \
         nvvm.convert.{f4x2,f6x2,s2f6x2}.to.bf16x2 nvvm.store.async.{global,shared} nvvm.sparse.{compress,decompress} \
         nvvm.tcgen05.{ld.red,ld.red.spcompress,mma.decompress_b,mma.block_scale.decompress_b} \
         nvvm.tensormap.{replace,replace.alloc_class,query.alloc_class_large} \
         nvvm.cp.async.bulk.tensor.{global.shared.cta,reduce}.override \
         nvvm.read.ptx.sreg.locality.domain.{id,supplemental.sm}",
        Added,
    ),
    row(
        Op,
        "rocdl.{rsq,wave.id,wave.barrier,asyncmark,wait.asyncmark,permlane16.var,permlanex16.var,ptr.s.buffer.load} \
         rocdl.cluster.workgroup.id.{x,y,z} rocdl.{s,u}dot2 rocdl.{s,u,su}dot4 rocdl.{s,u,su}dot8 \
         rocdl.{fdot2,fdot2.bf16.bf16,fdot2.f16.f16,fdot2.f32.bf16} rocdl.dot4.f32.{bf8.bf8,bf8.fp8,fp8.bf8,fp8.fp8} \
         rocdl.{global.load.async.lds,load.async.to.lds,raw.ptr.buffer.load.async.lds} \
         rocdl.global.store.async.from.lds.{b8,b32,b64,b128} \
         rocdl.swmmac.bf16.16x16x{32,64}.bf16 rocdl.swmmac.bf16f32.16x16x64.bf16 rocdl.swmmac.f16.16x16x{32,64}.f16 \
         rocdl.swmmac.f16.16x16x128.{bf8.bf8,bf8.fp8,fp8.bf8,fp8.fp8} \
         rocdl.swmmac.f32.16x16x128.{bf8.bf8,bf8.fp8,fp8.bf8,fp8.fp8} rocdl.swmmac.f32.16x16x64.{f16,bf16} \
         rocdl.swmmac.f32.16x16x32.{f16,bf16,bf8.bf8,bf8.fp8,fp8.bf8,fp8.fp8} \
         rocdl.swmmac.i32.16x16x{32.iu4,32.iu8,64.iu4,128.iu8}",
        Added,
    )
    .advise(CALL_INTRINSIC),
    row(
        Op,
        "amdgpu.{dot,sparse_wmma,permlane_var,global_prefetch,global_transpose_load,global_load_async_to_lds} \
         amdgpu.{ds_async_barrier_arrive,ds_barrier_arrive,ds_barrier_init,ds_barrier_poll_state} \
         amdgpu.ds_barrier_state_{init_count,pending_count,phase,phase_parity}",
        Added,
    ),
    // Their syntax.
    row(Clause(r" named *\("), "the clause 'named'", Added)
        .of("gpu.barrier")
        .advise("use the barriers of nvvm or rocdl"),
    row(Clause(r" scope *<"), "the clause 'scope'", Added)
        .of("gpu.barrier")
        .advise("without it, the barrier is for the workgroup")
        .edit(&[(r" +scope *<workgroup>", "")]),
    row(Clause(r" memfence($|[ \[])"), "the clause 'memfence'", Added)
        .of("gpu.barrier")
        .advise("leave it out, and the barrier orders all memory")
        .edit(&[(r" +memfence *\[[^\]]*\]", "")]),
    row(Clause(r" nneg "), "the flag 'nneg'", Added).of(UNSIGNED_CASTS).advise(LEAVE_OUT).edit(&[(r" +nneg( )", "$1")]),
    row(Clause(r" (to_nearest_even|to_nearest_away|downward|upward|toward_zero) "), "the rounding mode", Added)
        .of(ROUNDING_OPS)
        .advise("without it, the op rounds to nearest even")
        .edit(&[(r" +to_nearest_even( )", "$1")]),
    row(Clause(r"%[^ ,]+, *[0-9]+, *[0-9]+,"), "the form with literal modifiers", Added)
        .of("rocdl.mfma.* rocdl.smfmac.*")
        .advise("pass them as i32 constants, and add their types"),
    // Their attributes and types.
    row(AttrOrType, "!gpu.named_barrier #gpu.barrier_scope #nvvm.{reduction_kind,compare_op_kind}", Added),
    row(
        AttrOrType,
        "#nvvm.tensormap_{alloc_class,elemtype,field,fill_mode,interleave_layout,swizzle_atomicity,swizzle_mode}",
        Added,
    ),
    row(Property, "address_spaces", Added).of("gpu.barrier").advise("leave it out, and the barrier orders all memory"),
    row(Property, "scope", Added).of("gpu.barrier").advise("without it, the barrier is for the workgroup"),
    row(Property, "kernel", Added).of("gpu.func").advise("use the discardable attribute 'gpu.kernel'"),
    row(Property, "workgroup_attributions", Added)
        .of("gpu.{func,launch}")
        .advise("use the discardable attribute of that name"),
    row(Property, "cooperative", Added).of("gpu.{launch,launch_func}"),
    row(Property, "roundingmode", Added).of(ROUNDING_OPS).advise("without it, the op rounds to nearest even"),
    row(Property, "nonNeg", Added).of(UNSIGNED_CASTS).advise(LEAVE_OUT),
    row(Property, "invariant", Added).of("memref.load").advise(LEAVE_OUT),
    row(Property, "fastmath", Added).of("vector.{contract,multi_reduction}").advise(LEAVE_OUT),
    row(Property, "fastmathFlags", Added).of("llvm.{fpext,fptrunc}").advise(LEAVE_OUT),
    row(Property, "unsignedCmp", Added).of("scf.parallel"),
    row(Property, "cbsz abid blgp", Added).of("rocdl.mfma.*").advise("pass it as an i32 operand"),
    row(Property, "aux", Added).of("rocdl.raw.*").advise("pass it as an i32 operand"),
    row(Property, "noreturn cold hot minsize optsize nocallback noduplicate returns_twice", Added)
        .of("llvm.func")
        .advise("name it in 'passthrough'"),
    // Their passes and options.
    row(Pass, "affine-simplify-with-bounds memref-elide-reinterpret-cast trivial-dce", Added),
    row(Option, "arch", Added).of(AMD_PASSES).advise("use 'chipset'"),
    row(Option, "arch", Added).of(AMD_TARGETS).advise("use 'chip'"),
    row(Option, "wavesize", Added).of(AMD_TARGETS).advise("use 'wave64'"),
    row(Option, "wavesize", Added).of("convert-gpu-to-rocdl").advise("set 'wave64' on 'rocdl-attach-target'"),
];
