"""Calls a Python function on arrays that lastbit lays out in shared memory.

It stands alone, because lastbit also passes it as text to interpreters that have only NumPy, from Python 3.8 on.
Values cross as bits: every step here is a view or a copy, and never a conversion.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib
import importlib.util
import inspect
import math
import mmap
import os
import pathlib
import platform
import select
import socket
import sys
import threading
import traceback
import zlib
from collections.abc import Callable
from typing import Any

FRAMEWORKS = {"torch": "torch", "tensorflow": "tensorflow", "keras": "tensorflow", "jax": "jax", "jaxlib": "jax"}


class Refusal(Exception):
    """A cause that needs no traceback."""


def root_of(thing: Any) -> str:
    name = thing.__name__ if isinstance(thing, type(sys)) else getattr(thing, "__module__", None)
    return str(name or type(thing).__module__).split(".")[0]


def framework_of(function: Any, module: str) -> str:
    """That of the function itself, or else the only one that its code names."""
    function = getattr(function, "func", function)
    owners = [module.split(".")[0], root_of(function), *map(root_of, type(function).__mro__)]
    owners += map(root_of, type(getattr(function, "__self__", None)).__mro__)
    for owner in owners:
        if owner in FRAMEWORKS:
            return FRAMEWORKS[owner]
    if not hasattr(function, "__code__"):
        return "numpy"
    named = [function.__globals__[name] for name in function.__code__.co_names if name in function.__globals__]
    named += [cell.cell_contents for cell in function.__closure__ or ()]
    roots = {root_of(thing) for thing in named} | set(function.__code__.co_names)
    found = {FRAMEWORKS[root] for root in roots if root in FRAMEWORKS}
    if len(found) > 1:
        raise Refusal(f"the function uses {' and '.join(sorted(found))}; say which tensors it takes with --tensors")
    return found.pop() if found else "numpy"


def find_function(name: str) -> tuple[Any, str]:
    """The function, and the file of its module."""
    place, _, attributes = name.rpartition(":")
    if place.endswith(".py"):
        if not os.path.isfile(place):
            raise Refusal(f"there is no file {place}")
        sys.path.insert(0, os.path.dirname(os.path.abspath(place)))
        spec: Any = importlib.util.spec_from_file_location(f"_kernel_{len(sys.modules)}", place)
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module(place)
    try:
        return functools.reduce(getattr, attributes.split("."), module), getattr(module, "__file__", None) or ""
    except AttributeError:
        raise Refusal(f"{place} has no '{attributes}'") from None


def numpy_type(name: str) -> Any:
    import numpy

    return numpy.dtype(getattr(numpy, name, None) or getattr(importlib.import_module("ml_dtypes"), name))


def wrapper(tensors: str, dtype: str) -> tuple[Any, Callable[[Any], Any] | None]:
    """The NumPy type to view the inputs as, and what makes the framework's tensor of such a view."""
    name, _, device = tensors.partition(":")
    if name not in ("numpy", *FRAMEWORKS.values()) or (device and name != "torch"):
        raise Refusal(f"unknown tensors '{tensors}'; the choices are numpy torch torch:DEVICE tensorflow jax")
    framework = importlib.import_module(name)
    if name == "torch":
        kind = getattr(framework, dtype, None)
        if kind is None:
            raise Refusal(f"this PyTorch has no {dtype}")
        bits = f"i{framework.empty(0, dtype=kind).element_size()}"
        return bits, lambda view: framework.from_numpy(view).view(kind).to(device or "cpu")
    if name == "tensorflow":
        return framework.as_dtype(dtype).as_numpy_dtype, framework.constant
    return numpy_type(dtype), importlib.import_module("jax.numpy").array if name == "jax" else None


class Kernel:
    def __init__(self, function: Any, tensors: str, dtypes: list[str], sizes: list[str]) -> None:
        import numpy

        self.numpy = numpy
        self.function = function
        self.tensors = tensors
        self.dtypes = dtypes
        self.in_type, self.wrap = wrapper(tensors, dtypes[0])
        self.out_bits = numpy.dtype(f"i{sizes[1]}")
        self.out_type: Any = None  # Known once a NumPy result has had the right one.

    def describe(self) -> str:
        names = dict.fromkeys([self.tensors.partition(":")[0], "numpy", "ml_dtypes"])
        versions = [f"{name} {sys.modules[name].__version__}" for name in names if name in sys.modules]
        return ", ".join([*versions, f"Python {platform.python_version()}", *self.devices()])

    def devices(self) -> list[str]:
        """Any that the tensors are on, since the report's host names only the CPU."""
        name, _, device = self.tensors.partition(":")
        framework = sys.modules[name]
        if name == "jax":
            return [one.device_kind for one in framework.devices()[:1] if one.platform != "cpu"]
        return [framework.cuda.get_device_name(device) if device.startswith("cuda") else device] if device else []

    def bits_of(self, result: Any, shape: tuple[int, ...]) -> Any:
        root = root_of(type(result))
        if not hasattr(result, "dtype") or not hasattr(result, "shape"):
            raise Refusal(f"the function returned a {type(result).__name__}, not an array of {self.dtypes[1]}")
        dtype = str(getattr(result.dtype, "name", result.dtype)).rpartition(".")[2]
        if dtype != self.dtypes[1] or not getattr(result.dtype, "isnative", True):
            raise Refusal(f"the function returned {result.dtype}, not {self.dtypes[1]}; lastbit converts nothing")
        if tuple(result.shape) != shape:
            raise Refusal(f"the function returned the shape {tuple(result.shape)}, not {shape}")
        if root == "torch":
            return result.detach().cpu().view(getattr(sys.modules[root], self.out_bits.name)).numpy()
        if type(result) is self.numpy.ndarray:
            self.out_type = result.dtype
        return self.numpy.asarray(result.get() if root == "cupy" else result).view(self.out_bits)

    def call(self, memory: mmap.mmap, calls: int, length: int, stride: int, pitch: int, *places: int) -> None:
        numpy, function, wrap = self.numpy, self.function, self.wrap

        def rows(place: int, dtype: Any) -> Any:
            return numpy.frombuffer(memory, dtype, calls * pitch, place).reshape(calls, pitch)[
                :, : length * stride : stride
            ]

        outputs = rows(places[0], self.out_bits)
        inputs = [rows(place, self.in_type) for place in places[1:]]
        if wrap is None and self.out_type is not None and isinstance(function, numpy.ufunc):
            # Its result's type depends only on its arguments' types, so it may now write in place of a copy.
            for _ in map(function, *inputs, outputs.view(self.out_type)):
                pass
            return
        shape = (length,)
        results = map(function, *(inputs if wrap is None else [map(wrap, views) for views in inputs]))
        for row, result in enumerate(results):
            usual = type(result) is numpy.ndarray and result.dtype is self.out_type and result.shape == shape
            outputs[row] = result.view(self.out_bits) if usual else self.bits_of(result, shape)
            calls -= 1
        if calls != 0:
            raise Refusal("the function raised StopIteration")

    def call_tensors(self, memory: mmap.mmap, op: str, axis: str, epsilon: str, *layouts: str) -> None:
        def view(layout: str, dtype: Any) -> Any:
            place, *shape = (int(number) for number in layout.split("x") if number)
            return self.numpy.frombuffer(memory, dtype, math.prod(shape), place).reshape(shape)

        operands = [view(layout, self.in_type) for layout in layouts[:-1]]
        operands = list(map(self.wrap, operands)) if self.wrap else operands
        try:
            parameters = dict(inspect.signature(self.function).parameters)
        except (TypeError, ValueError):
            parameters = {}
        # PyTorch's own functions do not tell their parameters.
        names = parameters or (["dim"] if root_of(self.function) == "torch" and len(operands) == 1 else [])
        needed = [one for one in parameters.values() if one.default is one.empty and one.kind is not one.VAR_KEYWORD]
        known: dict[str, float] = {"axis": int(axis), "dim": int(axis)} if op != "add_n" else {}
        if op in ("matmul", "batched_matmul", "conv2d"):
            # These have no axis, and NumPy's matmul refuses the one that its signature offers.
            known = {one.name: known[one.name] for one in needed if one.name in known}
        if "_norm" in op:
            known.update(eps=float(epsilon), epsilon=float(epsilon))
        if op == "add_n" and len(needed) < 2 and not any(one.kind is one.VAR_POSITIONAL for one in needed):
            operands = [operands]
        output = view(layouts[-1], self.out_bits)
        result = self.function(*operands, **{name: known[name] for name in names if name in known})
        output[...] = self.bits_of(result, output.shape)


def hash_of_local_modules() -> str:
    """Of the code that is not installed, and so has no version to tell that it changed."""
    files = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    local = [file for file in files if isinstance(file, str) and not file.startswith((sys.prefix, sys.base_prefix))]
    hashes = sorted(zlib.crc32(pathlib.Path(file).read_bytes()) for file in local if os.path.isfile(file))
    return f"{zlib.crc32(str(hashes).encode()):08x}"


def shared(path: str) -> mmap.mmap:
    with open(path, "r+b") as file:
        return mmap.mmap(file.fileno(), 0)


class Server:
    """With a function, it serves that one, and keeps what it raises."""

    def __init__(self, function: Any = None) -> None:
        self.function = function
        self.raised: Exception | None = None
        self.kernels: dict[tuple[str, ...], tuple[Kernel, str]] = {}
        self.libm = ctypes.CDLL(None if sys.platform == "darwin" else "libm.so.6")

    def open(self, *words: str) -> list[str]:
        if words not in self.kernels:
            tensors, name = words[5:]
            function, file = find_function(name) if name else (self.function, "")
            if not callable(function):
                raise Refusal(f"{name or repr(function)} cannot be called")
            tensors = tensors or framework_of(function, "" if ".py:" in name else name.partition(":")[0])
            self.kernels[words] = Kernel(function, tensors, list(words[:2]), list(words[2:4])), file
        self.kernel, file = self.kernels[words]
        return ["strided", self.kernel.describe(), file or "-", hash_of_local_modules()]

    def call(self, verb: str, *words: str) -> list[str]:
        kernel = self.kernel
        # Unless told, JAX narrows every 64-bit input.
        config = sys.modules["jax"].config if kernel.tensors == "jax" and "64" in "".join(kernel.dtypes) else None
        before = config and config.jax_enable_x64
        try:
            if config:
                config.update("jax_enable_x64", True)
            with kernel.numpy.errstate(all="ignore"):
                if verb == "call":
                    kernel.call(self.memory, *map(int, words))
                else:
                    kernel.call_tensors(self.tensor_memory, *words)
        finally:
            if config:
                config.update("jax_enable_x64", before)
        return []

    def answer(self, verb: str, *words: str) -> list[str]:
        if verb == "map":
            self.memory = shared(words[0])
            self.start = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        if verb == "map_tensors":
            self.tensor_memory = shared(words[0])
        if verb not in ("open", "call", "tensors"):
            return []
        own = ctypes.create_string_buffer(1024)
        self.libm.fegetenv(own)
        self.libm.fesetenv(ctypes.c_void_p(self.start))
        try:
            return self.open(*words) if verb == "open" else self.call(verb, *words)
        finally:
            self.libm.fegetenv(ctypes.c_void_p(self.start + 1024))
            self.libm.fesetenv(own)

    def explain(self, error: Exception) -> list[str]:
        if isinstance(error, Refusal):
            return [str(error)]
        if isinstance(error, ModuleNotFoundError) and self.function is None:
            return [f"{sys.executable} has no module '{error.name}'; install it, or name another --interpreter"]
        self.raised = error
        frames = error.__traceback__
        while frames is not None and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        lines = "".join(traceback.format_exception(type(error), error, frames)).splitlines()
        return [f"the function raised {type(error).__name__}: {str(error).strip().partition(chr(10))[0]}", *lines]

    def serve(self, connection: socket.socket) -> None:
        # lastbit may hang up at any time, even with a reply unread.
        with contextlib.suppress(OSError), connection.makefile("rb") as requests:
            for request in requests:
                try:
                    reply = ["ok", *self.answer(*os.fsdecode(request[:-1]).split("\t"))]
                except Exception as error:
                    reply = ["error", *self.explain(error)]
                line = "\t".join(" ".join(word.expandtabs().splitlines()) for word in reply) + "\n"
                connection.sendall(line.encode(errors="replace"))


def end_on_hangup(connection: socket.socket) -> None:
    poll = select.poll()
    poll.register(connection, select.POLLHUP)
    poll.poll()
    os._exit(0)


if __name__ == "__main__":
    parent = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(1, 9)  # Killed with the parent, even if the function never lets another thread run.
    else:
        threading.Thread(target=end_on_hangup, args=(parent,), daemon=True).start()
    sys.stdout = sys.stderr
    Server().serve(parent)
    os._exit(0)
