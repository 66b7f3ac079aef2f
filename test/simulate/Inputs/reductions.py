"""Prints a program in which each thread prints a digest of many reductions, for waves of the given size."""

import sys

wave = int(sys.argv[1])
cases = [(op, "i32", "") for op in ["add", "mul", "and", "or", "xor", "minsi", "minui", "maxsi", "maxui"]]
cases += [(op, "i8", "") for op in ["add", "minsi", "maxsi", "minui", "maxui"]]
cases += [("add", "i64", ""), ("xor", "i1", ""), ("add", "f32", ""), ("maximumf", "f16", "")]
clusters = [(1 << size, 1 << stride) for size in range(7) for stride in range(7) if 1 << size + stride <= wave]
cases += [("add", "i32", f"cluster(size = {size}, stride = {stride})") for size, stride in clusters]
# How a value of each type is made of an i64, and brought back to one.
casts = {"i": ("arith.trunci", "arith.extsi"), "f": ("arith.sitofp", "arith.fptosi")}


def digest(name: str, uniform: str) -> str:
    lines = [f"func.func private @{name}(%wide: i64, %small: i64) -> i64 {{", "%d0 = arith.constant 1000003 : i64"]
    for at, (op, ty, cluster) in enumerate(cases):
        narrow, widen = ("arith.bitcast",) * 2 if ty == "i64" else casts[ty[0]]
        lines += [
            f"%v{at} = {narrow} {'%small' if ty[0] == 'f' else '%wide'} : i64 to {ty}",
            f"%r{at} = gpu.subgroup_reduce {op} %v{at} {uniform} {cluster} : ({ty}) -> {ty}",
            f"%w{at} = {widen} %r{at} : {ty} to i64",
            f"%m{at} = arith.muli %d{at}, %d0 : i64",
            f"%d{at + 1} = arith.addi %m{at}, %w{at} : i64",
        ]
    return "\n".join([*lines, f"return %d{len(cases)} : i64", "}"])


print(f"""
{digest("all", "uniform")}
{digest("some", "")}
func.func @main() {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant {2 * wave + 21} : index
  %out = gpu.alloc host_shared (%threads) : memref<?xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%x, %y, %z) in (%sx = %threads, %sy = %c1, %sz = %c1) {{
    %factor = arith.constant -7046029254386353131 : i64
    %wave = arith.constant {wave} : i64
    %one = arith.constant 1 : i64
    %three = arith.constant 3 : i64
    %id = arith.index_cast %x : index to i64
    %mixed = arith.muli %id, %factor : i64
    %shifted = arith.shrsi %mixed, %three : i64
    %wide = arith.ori %shifted, %one : i64
    %small = arith.remsi %wide, %wave : i64
    %first = func.call @all(%wide, %small) : (i64, i64) -> i64
    // All of the first wave takes part, and two thirds of the others.
    %third = arith.remui %id, %three : i64
    %is_chosen = arith.cmpi ne, %third, %one : i64
    %is_early = arith.cmpi ult, %id, %wave : i64
    %takes_part = arith.ori %is_chosen, %is_early : i1
    %result = scf.if %takes_part -> i64 {{
      %second = func.call @some(%wide, %small) : (i64, i64) -> i64
      %both = arith.addi %first, %second : i64
      scf.yield %both : i64
    }} else {{
      scf.yield %first : i64
    }}
    memref.store %result, %out[%x] : memref<?xi64>
    gpu.terminator
  }}
  scf.for %i = %c0 to %threads step %c1 {{
    %digest = memref.load %out[%i] : memref<?xi64>
    vector.print %digest : i64
  }}
  return
}}""")
