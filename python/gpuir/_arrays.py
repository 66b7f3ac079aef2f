"""Describes launch sizes, numbers, and arrays of the host and of devices, as the native code takes them."""

import ctypes
import functools
import math
import numbers
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ._native import Type

Sizes = int | Sequence[int]
Triple = tuple[int, int, int]
Launch = tuple[Triple, Triple, Triple | None, int]

# By the kind in a type string of numpy.
KINDS = {"i": "i{bits}", "u": "ui{bits}", "f": "f{bits}", "c": "complex<f{half}>", "b": "i1"}
# By DLPack's type code.
CODES = {0: KINDS["i"], 1: KINDS["u"], 2: KINDS["f"], 4: "bf{bits}", 5: KINDS["c"], 6: KINDS["b"]}
# In the order of DLPack's codes from 7 on, by the names that numpy has for them through ml_dtypes.
SMALL_FLOATS = {
    "float8_e3m4": "f8E3M4",
    "float8_e4m3": "f8E4M3",
    "float8_e4m3b11fnuz": "f8E4M3B11FNUZ",
    "float8_e4m3fn": "f8E4M3FN",
    "float8_e4m3fnuz": "f8E4M3FNUZ",
    "float8_e5m2": "f8E5M2",
    "float8_e5m2fnuz": "f8E5M2FNUZ",
    "float8_e8m0fnu": "f8E8M0FNU",
}
CODES.update(enumerate(SMALL_FLOATS.values(), start=7))
NAMED = {"bfloat16": "bf16", **SMALL_FLOATS}

# DLPack's device types.
CPU, CUDA, CUDA_HOST, ROCM, ROCM_HOST, CUDA_MANAGED = 1, 2, 3, 10, 11, 13
# What both protocols call CUDA's default stream, since they forbid 0.
LEGACY_STREAM = 1


@dataclass
class Array:
    address: int
    element: Type
    shape: Sequence[int]
    strides: Sequence[int]
    """In elements."""
    is_writable: bool
    is_on_device: bool
    owner: object
    """Keeps the memory."""
    device: int | None = None
    stream: int | None = None
    """One on which work on it may still be queued."""


class Tensor(ctypes.Structure):
    """DLPack's DLTensor, with which a DLManagedTensor starts."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def triple(sizes: Sizes) -> Triple:
    given = [operator.index(size) for size in (sizes if isinstance(sizes, Iterable) else [sizes])]
    if not 1 <= len(given) <= 3 or not all(0 <= size < 1 << 32 for size in given):
        raise ValueError(f"expected one to three sizes from 0 to 2**32 - 1, not {sizes}")
    x, y, z, *_ = *given, 1, 1
    return x, y, z


def launch_sizes(grid: Sizes, block: Sizes, cluster: Sizes | None, shared_memory: int) -> Launch:
    return triple(grid), triple(block), None if cluster is None else triple(cluster), shared_memory


@functools.cache
def element_type(form: str | None, bits: int) -> Type:
    # numpy's longdouble is padded, and is not the IEEE type of its size.
    if form is None or bits > (128 if form == KINDS["c"] else 64):
        raise TypeError("its elements are of no type that a kernel can take")
    return Type(form.format(bits=bits, half=bits // 2))


def dense_strides(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[dim + 1 :]) for dim in range(len(shape))]


def of_interface(value: Any, interface: dict[str, Any], is_on_device: bool) -> Array:
    """numpy's `__array_interface__` and `__cuda_array_interface__` have one form."""
    text, shape, data = interface["typestr"], interface["shape"], interface.get("data")
    form = None if text[0] == ">" else NAMED.get(getattr(getattr(value, "dtype", None), "name", ""), KINDS.get(text[1]))
    size = int(text[2:]) if form else 0
    element = element_type(form, 8 * size)
    if not isinstance(data, tuple) or interface.get("mask") is not None:
        raise TypeError("it has a mask, or no address")
    strides = interface.get("strides")
    if strides and any(stride % size for stride, count in zip(strides, shape, strict=True) if count > 1):
        raise TypeError("its strides are no whole numbers of elements")
    strides = [stride // size for stride in strides] if strides else dense_strides(shape)
    array = Array(data[0] or 0, element, shape, strides, not data[1], is_on_device, (value, interface))
    array.stream = 0 if interface.get("stream") == LEGACY_STREAM else interface.get("stream")
    return array


def of_capsule(capsule: object, is_on_device: bool) -> Array:
    """The capsule is not marked as used, so it frees the tensor when it goes."""
    tensor = Tensor.from_address(capsule_pointer(capsule, b"dltensor"))
    element = element_type(CODES.get(tensor.code) if tensor.lanes == 1 else None, tensor.bits)
    shape = tensor.shape[: tensor.ndim]
    strides = tensor.strides[: tensor.ndim] if tensor.strides else dense_strides(shape)
    array = Array(tensor.data + tensor.byte_offset, element, shape, strides, True, is_on_device, capsule)
    array.device = tensor.device_id if tensor.device_type in (CUDA, ROCM, CUDA_MANAGED) else None
    return array


def on_host(value: Any) -> Array:
    if (interface := getattr(value, "__array_interface__", None)) is not None:
        return of_interface(value, interface, False)
    if hasattr(value, "__dlpack__") and value.__dlpack_device__()[0] in (CPU, CUDA_HOST, ROCM_HOST):
        return of_capsule(value.__dlpack__(), False)
    raise TypeError("it is neither a number nor an array in the host's memory")


def on_device(value: Any, is_cuda: bool, stream: int) -> Array:
    if hasattr(value, "__dlpack__"):
        kind = value.__dlpack_device__()[0]
        if kind in ((CUDA, CUDA_MANAGED) if is_cuda else (ROCM,)):
            # Its owner makes the stream wait for the work that is still queued.
            return of_capsule(value.__dlpack__(stream=stream or (LEGACY_STREAM if is_cuda else 0)), True)
        if kind == (CUDA_HOST if is_cuda else ROCM_HOST):
            return of_capsule(value.__dlpack__(), True)
    elif (interface := getattr(value, "__cuda_array_interface__", None)) is not None:
        return of_interface(value, interface, True)
    raise TypeError(f"it is neither a number nor an array on a {'CUDA' if is_cuda else 'ROCm'} device")


def arguments(values: Sequence[object], describe: Callable[[Any], Array]) -> list[int | float | Array]:
    def argument(index: int, value: Any) -> int | float | Array:
        # numpy's scalars pass for arrays, but are no such thing to a user.
        if type(value).__module__ in ("numpy", "ml_dtypes") and not hasattr(value, "__dlpack__"):
            value = value.item()
        if isinstance(value, numbers.Real):
            return int(value) if isinstance(value, numbers.Integral) else float(value)
        try:
            return describe(value)
        except TypeError as why:
            raise TypeError(f"argument {index} cannot be this {type(value).__name__}: {why}") from None

    return [argument(index, value) for index, value in enumerate(values)]
