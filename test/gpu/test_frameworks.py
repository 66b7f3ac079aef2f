"""Launches on the arrays and streams of CuPy and PyTorch, and the report against the driver's figures."""

import gpuir
import numpy as np
import pytest
from support import CHIP, HAS_GPU, ROOT

pytestmark = pytest.mark.skipif(not HAS_GPU, reason="it takes an NVIDIA GPU and CuPy")
COUNT = 1 << 22


def example(name, kernel, **options):
    return gpuir.compile((ROOT / f"examples/kernels/{name}.mlir").read_text(), **options)[0].kernel(kernel)


@pytest.mark.parametrize(("target", "format"), [(CHIP, "bin"), (CHIP, "isa"), (CHIP, "fatbin"), ("sm_75", "fatbin")])
def test_cupy(target, format):
    cupy = pytest.importorskip("cupy")
    saxpy = example("fn-any-saxpy", "saxpy", target=target, format=format)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, y = cupy.arange(COUNT, dtype=np.float32), cupy.ones(COUNT, np.float32)
        saxpy.launch(64, 256, [2.0, x, y], stream=stream)
        assert (y == 2 * x + 1).all()


def test_a_launch_waits_for_the_stream_that_makes_its_array():
    torch = pytest.importorskip("torch")
    saxpy, ours = example("fn-any-saxpy", "saxpy", target=CHIP), torch.cuda.Stream()
    x, y = torch.zeros(COUNT, device="cuda"), torch.zeros(COUNT, device="cuda")
    saxpy.launch(1, 1, [0.0, x[:1], y[:1]])
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        x.fill_(3)
        saxpy.launch(64, 256, [2.0, x, y], stream=ours)
    ours.synchronize()
    assert (y == 6).all()


def test_a_launch_is_captured_in_a_graph():
    torch = pytest.importorskip("torch")
    saxpy, graph = example("fn-any-saxpy", "saxpy", target=CHIP), torch.cuda.CUDAGraph()
    x, y = torch.ones(COUNT, device="cuda"), torch.zeros(COUNT, device="cuda")
    saxpy.launch(64, 256, [1.0, x, y])
    with torch.cuda.graph(graph):
        saxpy.launch(64, 256, [2.0, x, y], stream=torch.cuda.current_stream())
    graph.replay()
    graph.replay()
    assert (y == 5).all()


def test_large_products_and_softmax():
    torch = pytest.importorskip("torch")
    a, b = (torch.randint(-4, 5, shape, device="cuda").float() for shape in [(1000, 777), (777, 1000)])
    product, shares = torch.empty(1000, 1000, device="cuda"), torch.empty(1000, 777, device="cuda")
    example("fn-any-matmul-tiled", "matmul", target=CHIP).launch((63, 63), (16, 16), [a, b, product])
    example("fn-any-softmax", "softmax", target=CHIP).launch(1000, 128, [a, shares])
    assert torch.equal(product, a @ b)
    torch.testing.assert_close(shares, a.softmax(1))


def test_dynamic_shared_memory_beyond_48_kib():
    cupy = pytest.importorskip("cupy")
    scan = example("fn-any-scan-dynamic-shared", "scan", target=CHIP)
    numbers, sums, totals = cupy.arange(128, dtype=np.int32), cupy.zeros(128, np.int32), cupy.zeros(1, np.int32)
    scan.launch(1, 128, [numbers, sums, totals], shared_memory=60 << 10)
    assert (sums == numbers.cumsum()).all()


@pytest.mark.parametrize(
    ("name", "kernel"),
    [("fn-any-matmul-tiled", "matmul"), ("fn-any-histogram", "histogram"), ("fn-any-softmax", "softmax")],
)
def test_the_report_agrees_with_the_driver(name, kernel):
    cupy = pytest.importorskip("cupy")
    (compiled,) = gpuir.compile((ROOT / f"examples/kernels/{name}.mlir").read_text(), CHIP)
    cupy.zeros(1)
    module, ours = cupy.cuda.Module(), compiled.kernel(kernel)
    module.load(compiled.data)
    function, driver = module.get_function(kernel).ptr, cupy.cuda.driver
    theirs = [driver.funcGetAttribute(attribute, function) for attribute in (4, 1, 3)]
    assert [ours.registers, ours.shared_memory, ours.scratch] == theirs
    blocks = driver.occupancyMaxActiveBlocksPerMultiprocessor(function, ours.occupancy.block_size, 0)
    assert ours.occupancy.blocks == blocks
