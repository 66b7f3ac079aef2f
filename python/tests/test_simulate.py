"""Simulating on numpy's arrays, and comparing."""

import pickle

import gpuir
import numpy as np
import pytest
from support import ROOT, SAXPY, kernel


def copy_kernel(ty):
    body = f"%v = memref.load %a[%i] : {ty}\nmemref.store %v, %b[%i] : {ty}"
    return kernel(f"%a: {ty}, %b: {ty}", body)


def saxpy(*args, text=SAXPY):
    gpuir.simulate(text, "saxpy", grid=(2, 1, 1), block=(4, 1, 1), args=args, target="gfx942")


@pytest.mark.parametrize("layout", ["", ", strided<[?], offset: ?>"])
@pytest.mark.parametrize("part", [np.s_[:10], np.s_[3:33:3], np.s_[19::-2], np.s_[:0]])
def test_works_in_place_on_any_view(part, layout):
    whole, expected = np.arange(40, dtype=np.float32), np.arange(40, dtype=np.float32)
    x = np.broadcast_to(np.float32(3), whole[part].shape)
    saxpy(np.float32(2), x, whole[part], text=SAXPY.replace("?xf32>", f"?xf32{layout}>"))
    expected[part] += 6
    assert (whole == expected).all()


@pytest.mark.parametrize("layout", ["", ", strided<[?, ?], offset: 5>"])
def test_takes_a_transposed_matrix(layout):
    ty = f"memref<3x?xi32{layout}>"
    body = f"%j = gpu.global_id y\n%n = arith.index_cast %j : index to i32\nmemref.store %n, %a[%i, %j] : {ty}"
    whole = np.full((4, 5), -1, np.int32)
    gpuir.simulate(kernel(f"%a: {ty}", body), "k", 1, (3, 2), [whole[1:3, :3].T])
    assert whole.tolist() == [[-1] * 5, [0, 0, 0, -1, -1], [1, 1, 1, -1, -1], [-1] * 5]


def test_arrays_that_overlap_alias():
    data = np.arange(8, dtype=np.float32)
    saxpy(1, data, data)
    saxpy(1, data[::2], data[1::2])
    saxpy(1, data[::2], data[::2])
    assert data.tolist() == [0, 2, 8, 10, 16, 18, 24, 26]
    with pytest.raises(gpuir.Fault, match=r"\[race\]"):
        saxpy(1, data[:-1], data[1:])
    with pytest.raises(gpuir.Error, match="shares elements with argument"):
        saxpy(1, data[::2], data[:4])


ELEMENTS = {"i1": "?", "i8": "u1", "i16": "i2", "index": "i8", "f16": "f2", "f64": "f8", "complex<f32>": "c8"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("element", "dtype"), ELEMENTS.items())
def test_element_types(element, dtype):
    a, b = np.arange(3).astype(dtype), np.zeros(3, dtype)
    gpuir.simulate(copy_kernel(f"memref<3x{element}>"), "k", 1, 3, [a, b])
    assert (a == b).all()


def test_the_lanes_of_vectors_are_the_last_dimension():
    text, a, b = copy_kernel("memref<?xvector<4xi16>>"), np.arange(12, dtype="u2").reshape(3, 4), np.zeros((3, 8), "i2")
    gpuir.simulate(text, "k", 1, 3, [a[::-1], b[:, 4:]])
    assert (b[:, 4:] == a[::-1]).all() and not b[:, :4].any()
    for wrong in (b, b[:, ::2], np.zeros((3, 5), "i2")[:, :4], a.astype("f2")):
        with pytest.raises(gpuir.Error, match="last dimension is no contiguous vector<4xi16>"):
            gpuir.simulate(text, "k", 1, 3, [a, wrong])


def test_takes_dlpack_and_pointers():
    class Tensor:
        def __init__(self, array):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    data = np.ones(6, np.float32)
    gpuir.simulate((ROOT / "examples/scale.mlir").read_text(), "scale", 1, 2, [Tensor(data[1::3]), 3.0])
    assert data.tolist() == [1, 3, 1, 1, 3, 1]


GOOD = np.zeros(3, np.float32)


@pytest.mark.parametrize(
    ("args", "kind", "words"),
    [
        ([GOOD], gpuir.Error, "takes 2 arguments, but is given 1"),
        ([GOOD, np.zeros(3)], gpuir.Error, "argument 1 of @k must be a memref<3xf32>, but its elements are f64"),
        ([GOOD, np.zeros(4, np.float32)], gpuir.Error, r"its shape is \(4\)"),
        ([GOOD, np.zeros((3, 1), np.float32)], gpuir.Error, r"its shape is \(3, 1\)"),
        ([GOOD, 1.5], gpuir.Error, "but it is 1.5"),
        ([GOOD, [1, 2, 3]], TypeError, "argument 1 cannot be this list"),
        ([GOOD, GOOD.astype(">f4")], TypeError, "of no type"),
        ([GOOD, GOOD.astype(object)], TypeError, "of no type"),
        ([GOOD, np.zeros(3, "f4,i1")["f0"]], TypeError, "no whole numbers"),
        ([GOOD, np.frombuffer(bytes(12), np.float32)], gpuir.Fault, "writes a constant"),
    ],
)
def test_checks_the_arguments(args, kind, words):
    with pytest.raises(kind, match=words):
        gpuir.simulate(copy_kernel("memref<3xf32>"), "k", 1, 3, args)


def test_checks_the_call():
    with pytest.raises(gpuir.Error, match="did you mean 'saxpy'"):
        gpuir.simulate(SAXPY, "saxpi", 1, 1)
    with pytest.raises(gpuir.Error, match="needs a grid and a block"):
        gpuir.simulate(SAXPY, "saxpy")
    with pytest.raises(gpuir.Error, match="must be a i8, but it is 300"):
        gpuir.simulate(kernel("%n: i8", ""), "k", 1, 1, [300])
    with pytest.raises(gpuir.Fault, match="2048 threads"):
        gpuir.simulate(kernel("", ""), "k", 1, 2048)


def test_a_fault_is_located_and_leaves_the_arrays(capsys):
    body = 'memref.store %i, %a[%i] : memref<?xindex>\ngpu.printf "at %d\\n", %i : index'
    data = np.full(2, 7)
    with pytest.raises(gpuir.Fault) as caught:
        gpuir.simulate(kernel("%a: memref<?xindex>", body), "k", 3, 1, [data])
    fault = pickle.loads(pickle.dumps(caught.value))
    assert (fault.kind, fault.diagnostics[0].line, data.tolist()) == ("out-of-bounds", 3, [7, 7])
    assert "block (2, 0, 0)" in fault.diagnostics[0].message and capsys.readouterr().out == "at 0\nat 1\n"


def test_warns_of_an_undefined_result():
    body = "%p = ub.poison : f32\nmemref.store %p, %a[%i] : memref<3xf32>"
    with pytest.warns(gpuir.DiagnosticWarning, match="<input>:3:.*undefined value") as caught:
        gpuir.simulate(kernel("%a: memref<3xf32>", body), "k", 1, 3, [GOOD.copy()])
    assert caught[0].filename == __file__


def test_compares():
    lowered = gpuir.Module.parse(SAXPY)
    lowered.run("builtin.module(convert-scf-to-cf)")
    assert gpuir.compare(SAXPY, lowered, inputs=5)
    found = gpuir.compare(SAXPY, SAXPY.replace("arith.addf", "arith.subf"))
    assert not found and found.difference.line == 5
