"""Compiling, and the cache."""

import os

import gpuir
import pytest
from support import SAXPY, kernel, run_script

# It prints whether a worker was needed.
CACHED = """
objects = gpuir.compile(kernel("", "gpu.barrier"), ["gfx942", "sm_80"], cache={folder!r})
print(bool(workers()), [hash(tuple(obj.data)) for obj in objects], [obj.kernels for obj in objects])
"""


def test_gives_an_object_for_each_target():
    module = gpuir.Module.parse(SAXPY)
    before = str(module)
    amd, nvidia = gpuir.compile(module, target=["gfx942", "sm_80"])
    assert (amd.module, amd.target, amd.format, nvidia.target, str(module)) == (
        "saxpy",
        "gfx942",
        "bin",
        "sm_80",
        before,
    )
    assert amd.data.startswith(b"\x7fELF") and nvidia.data.startswith(b"\x7fELF")
    assert [(it.name, it.wave_size, it.spills) for it in amd.kernels] == [("saxpy", 64, 0), ("saxpy4", 64, 0)]
    assert nvidia.kernel("saxpy").registers > 0 and nvidia.kernel("saxpy").parameters[0] == gpuir.Type("f32")
    assert b".entry saxpy4" in gpuir.compile(module.bytecode(), "sm_80", format="isa")[0].data


@pytest.mark.parametrize(("chip", "unit"), [("gfx942", "SIMD"), ("sm_80", "SM")])
def test_the_table_has_arguments_and_occupancy(chip, unit):
    text = kernel("%n: i8, %a: memref<?xf32>", "", "attributes {known_block_size = array<i32: 256, 1, 1>}")
    (row,) = gpuir.compile(text, chip)[0].kernels
    assert row.arguments[0] == gpuir.KernelArgument(offset=0, size=1, type="i8", index=0, name="n", field=None)
    fields = ["allocated", "aligned", "offset", "sizes[0]", "strides[0]"]
    assert [(it.offset, it.index, it.name, it.field) for it in row.arguments[1:]] == [
        (8 + 8 * number, 1, "a", field) for number, field in enumerate(fields)
    ]
    found = row.occupancy
    assert (found.fraction, found.unit, found.limited_by) == (1.0, unit, None)
    assert (found.block_size, found.is_block_size_known) == (256, True)


def test_line_tables_tell_where_a_kernel_spills(tmp_path):
    access = "%a[%i] : memref<?xf32>, vector<64xf32>"
    body = f"%v = vector.load {access}\ngpu.barrier\n%w = vector.load {access}\n%s = arith.addf %v, %w : vector<64xf32>"
    module = gpuir.Module.parse(kernel("%a: memref<?xf32>", f"{body}\nvector.store %s, {access}"), name="/k.mlir")
    tight = [{"ptxas_options": "--maxrregcount 32"}, {"ptxas_options": ["--maxrregcount", "32"], "line_tables": True}]
    rows = [gpuir.compile(module, "sm_80", cache=tmp_path, **it)[0].kernel("k") for it in [{}, *tight, tight[1]]]
    assert [(row.spills > 0, bool(row.spill_lines)) for row in rows[:3]] == [
        (False, False),
        (True, False),
        (True, True),
    ]
    assert rows[2] == rows[3] and ("/k.mlir", 3) in [(it.file, it.line) for it in rows[2].spill_lines if it.stores]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (SAXPY, {}, "there is no target"),
        (SAXPY, {"target": "gfx9422"}, "gfx9422"),
        (SAXPY, {"target": "gfx942", "opt_level": 7}, "optimization level"),
        (SAXPY, {"target": "gfx942", "llvm_options": "--no-such-option"}, "no-such-option"),
        (SAXPY, {"target": "sm_80", "ptxas_options": "--no-such-option"}, "no-such-option"),
        ("", {"target": "gfx942"}, "no gpu.module"),
        (kernel("", "nvvm.barrier0"), {"target": "gfx942"}, "<input>:3:1: error"),
    ],
)
def test_refuses(text, options, words):
    with pytest.raises(gpuir.Error, match=words):
        gpuir.compile(text, **options)


def test_the_cache_serves_other_processes_and_survives_damage(tmp_path):
    script = CACHED.format(folder=str(tmp_path))
    needed, first = run_script(script).split(" ", 1)
    entries = sorted(tmp_path.iterdir())
    assert (needed, len(entries), run_script(script)) == ("True", 3, f"False {first}")
    good = [entry.read_bytes() for entry in entries]
    for damaged in ([good[0][:-1], b"", good[2][:-1] + bytes([good[2][-1] ^ 1])], [*good[1:], good[0]]):
        for entry, contents in zip(entries, damaged, strict=True):
            entry.write_bytes(contents)
        assert [run_script(script), run_script(script)] == [f"True {first}", f"False {first}"]
        assert all(entry.read_bytes() != contents for entry, contents in zip(entries, damaged, strict=True))


def test_processes_fill_one_cache_at_once(tmp_path):
    script = f"""
        def work(number):
            return gpuir.compile(kernel("", "gpu.barrier"), "gfx942", opt_level=number % 2, cache={str(tmp_path)!r})[0].data
        import multiprocessing
        with multiprocessing.get_context("fork").Pool(4) as pool:
            assert pool.map(work, range(16), 1) == [work(0), work(1)] * 8
    """
    run_script(script)
    assert len(list(tmp_path.iterdir())) == 2


def test_the_key_has_the_options_and_the_linked_files(tmp_path):
    library = tmp_path / "library.ll"
    text = kernel("%a: memref<4xi32>", "%v = llvm.call @number() : () -> i32\nmemref.store %v, %a[%i] : memref<4xi32>")
    text = text.replace("@m {", "@m { llvm.func @number() -> i32\n")
    changes = [{}, {"opt_level": 0}, {"abi": 500}, {"features": "+xnack"}, {"bare_pointers": True}, {"format": "isa"}]
    changes += [{"line_tables": True}, {"llvm_options": "--amdgpu-waitcnt-forcezero"}]
    made = set()
    for number in (12345, 54321):
        library.write_text(f"define i32 @number() {{ ret i32 {number} }}")
        for change in changes:
            (cached,) = gpuir.compile(text, "gfx942", link=library, cache=tmp_path / "cache", **change)
            assert cached == gpuir.compile(text, "gfx942", link=library, **change)[0]
            made.add(cached.data)
    assert len(made) == 2 * len(changes)
    assert gpuir.compile(text, "gfx942", link=library, cache=library / "no folder")[0].data in made


def test_the_key_has_the_device_libraries(tmp_path):
    library = tmp_path / "amdgcn/bitcode/ocml.bc"
    library.parent.mkdir(parents=True)
    body = "%x = memref.load %a[%i] : memref<4xf32>\n%y = math.tan %x : f32\nmemref.store %y, %a[%i] : memref<4xf32>"
    text = kernel("%a: memref<4xf32>", body).replace("global_id", "thread_id")
    for number, bits in [("2.5", b"0x40200000"), ("3.5", b"0x40600000")]:
        library.write_text(f"define float @__ocml_tan_f32(float %x) {{ ret float {number} }}")
        os.utime(library, (0, 0))
        assert bits in gpuir.compile(text, "gfx942", format="isa", toolkit=tmp_path, cache=tmp_path / "cache")[0].data
