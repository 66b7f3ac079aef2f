"""Launching, on the stand-in driver, which prints each call and runs no kernel."""

import os
import re
import subprocess

import pytest
from support import ROOT, run_script

PRELUDE = """
import ctypes, numpy as np
is_cuda = os.environ["CHIP"].startswith("sm_")
ctypes.CDLL(None).setvbuf(ctypes.c_void_p.in_dll(ctypes.CDLL(None), "stdout"), None, 2, 0)  # Unbuffered.
saxpy = gpuir.compile(SAXPY, os.environ["CHIP"], format="isa" if is_cuda else "bin")[0].kernel("saxpy")

def make(cuda, hip, argument):
    handle = ctypes.c_void_p()
    getattr(ctypes.CDLL(os.environ["GPUIR_DRIVER"]), cuda if is_cuda else hip)(ctypes.byref(handle), ctypes.c_size_t(argument))
    return handle.value

class Interface:
    def __init__(self, address=64, count=8, **more):
        self.__cuda_array_interface__ = {"data": (address, False), "shape": (count,), "typestr": "<f4", "version": 3, **more}

class Tensor:
    def __init__(self, device):
        self.device = (2 if is_cuda else 10, device)
    def __dlpack_device__(self):
        return self.device
    def __dlpack__(self, stream):
        print("handed over on", stream)
        capsule = np.zeros(5, np.float32).__dlpack__()
        tensor = gpuir._arrays.Tensor.from_address(gpuir._arrays.capsule_pointer(capsule, b"dltensor"))
        tensor.device_type, tensor.device_id = self.device
        return capsule
"""


@pytest.fixture(scope="module", params=["sm_90", "gfx942"])
def on_driver(request, tmp_path_factory):
    library, is_cuda = tmp_path_factory.mktemp("driver") / "driver.so", request.param.startswith("sm_")
    source = ROOT / "test/running/Inputs/driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", f"-DCUDA={int(is_cuda)}", source, "-o", library], check=True)

    def run(script, **variables):
        """Both vendors' calls get one name."""
        variables = {"GPUIR_DRIVER": str(library), "CHIP": request.param, "ARGUMENTS": "-ppiii-pi-i", **variables}
        output = run_script(f"{PRELUDE}\nif True:{script}", env=os.environ | variables)
        return re.sub(r"^(cu|hipModule(?=Launch)|hip)|Ex(?= module)|_v2|WithFlags", "", output, flags=re.MULTILINE)

    run.is_cuda = is_cuda
    return run


def test_launches_on_the_callers_stream_and_device(on_driver):
    script = """
        saxpy.launch(0, 1, [2.0, Interface(), Interface()])
        x, y = (make("cuMemAlloc_v2", "hipMalloc", 32) for _ in range(2))
        ours, theirs = (make("cuStreamCreate", "hipStreamCreateWithFlags", 1) for _ in range(2))
        class Stream:
            cuda_stream = ours
        saxpy.launch((4, 2), 64, [2.0, Interface(x, 7, stream=theirs), Interface(y)], stream=Stream(), shared_memory=16)
        del saxpy
    """
    output = on_driver(script, CURRENT="1")
    assert output.count("ModuleLoadData") == output.count("LaunchKernel") == 1 and "on device0" not in output
    assert "EventRecord event0 stream1\nStreamWaitEvent stream0 event0\nEventDestroy event0\n" in output
    assert "LaunchKernel saxpy grid=4,2,1 block=64,1,1 shared=16 stream0 buffer0 buffer0 0 7 1 buffer1 0 1\n" in output
    assert "Synchronize all\nModuleUnload module0\n" in output


def test_dlpack_names_the_device(on_driver):
    script = """
        for device in (1, 0, 1):
            saxpy.launch(1, 1, [2, Tensor(device), Tensor(device)])
        try:
            saxpy.launch(1, 1, [2, Tensor(0), Tensor(1)])
        except ValueError as why:
            print(why)
    """
    output = on_driver(script)
    launches = re.findall(
        r"on device(\d)\n(?:(?!on device).*\n)*?LaunchKernel saxpy .* default host host 0 5 1", output
    )
    assert launches == ["1", "0", "1"] and output.count("ModuleLoadData") == output.count("ModuleUnload") == 2
    assert f"handed over on {int(on_driver.is_cuda)}\n" in output and "cannot be on the devices [0, 1]" in output


def test_clusters_and_bare_pointers(on_driver):
    script = """
        text = kernel("%a: memref<8xf32>, %n: index", "")
        (obj,) = gpuir.compile(text, os.environ["CHIP"], bare_pointers=True)
        obj.kernel("k").launch(4, 32, [Interface(), -5], cluster=2 if is_cuda else None)
    """
    output = on_driver(script, ARGUMENTS="ii")
    assert (
        f"{'cluster=2,1,1' if on_driver.is_cuda else 'LaunchKernel'} k grid=4,1,1 block=32,1,1 shared=0 default 64 -5\n"
        in output
    )


@pytest.mark.parametrize(
    ("call", "variables", "expected"),
    [
        ("1, 1, good", {"GPUIR_DRIVER": "/nowhere"}, "DriverError cannot load the"),
        (
            "1, 1, good",
            {"FAIL": "cuLaunchKernel hipModuleLaunchKernel"},
            "DriverError .*LaunchKernel failed: out of memory",
        ),
        ("1, 1, good, device=7", {}, "DriverError .* invalid device ordinal"),
        ("1, 2048, good", {}, "Error the launch of @saxpy has 2048 threads"),
        ("1, 1, [2.0, Interface(65), Interface()]", {}, "Error .* misaligned"),
        ("1, 1, [2.0, Interface(strides=(8,)), Interface()]", {}, r"Error .* strides, in elements, are \(2\)"),
        ("1, 1, [2.0, Interface(typestr='<f8'), Interface()]", {}, "Error .* its elements are f64"),
        ("1, 1, [2.0, np.zeros(8, np.float32), Interface()]", {}, "TypeError argument 1 .* device"),
    ],
)
def test_a_failure_is_an_exception(on_driver, call, variables, expected):
    script = f"""
        good = [2.0, Interface(), Interface()]
        try:
            saxpy.launch({call})
        except Exception as why:
            print("raised", type(why).__name__, why)
    """
    variables = {name: value.split()[0 if on_driver.is_cuda else -1] for name, value in variables.items()}
    assert re.search(f"raised {expected}", on_driver(script, **variables))
