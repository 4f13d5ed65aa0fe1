"""Named tuples of arrays, nested to any depth, as one safetensors file."""

import struct
from collections.abc import Iterator
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
import orjson
import safetensors.numpy
from numpy.typing import NDArray

Tree = TypeVar("Tree", bound=tuple[Any, ...])
Arrays = dict[str, NDArray[Any]]

_DTYPES = {"BOOL": "?", "U8": "u1", "I8": "i1", "I32": "<i4", "I64": "<i8", "F32": "<f4"}


def pack(tree: tuple[Any, ...]) -> bytes:
    """Names each array by its path, such as `labels.links.depths`. A None is left out."""
    return safetensors.numpy.save(dict(_leaves(tree, "")))


def unpack(kind: type[Tree], content: bytes) -> Tree:
    """The arrays are read-only views of `content`: the library's copies would double the memory."""
    (header_size,) = struct.unpack_from("<Q", content)
    data = memoryview(content)[8 + header_size :]
    arrays: Arrays = {}
    for name, entry in orjson.loads(content[8 : 8 + header_size]).items():
        start, end = entry["data_offsets"]
        flat = np.frombuffer(data[start:end], _DTYPES[entry["dtype"]])
        arrays[name] = flat.reshape(entry["shape"])
    return _tree(kind, arrays, "")


def _leaves(tree: Any, prefix: str) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value in tree._asdict().items():
        if isinstance(value, tuple):
            yield from _leaves(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, np.ascontiguousarray(value)


def _tree(kind: type[Tree], arrays: Arrays, prefix: str) -> Tree:
    fields: dict[str, Any] = {}
    for name, annotation in get_type_hints(kind).items():
        path = prefix + name
        if any(stored.startswith(f"{path}.") for stored in arrays):
            branch, *_ = get_args(annotation) or [annotation]  # The class in `Class | None`.
            fields[name] = _tree(branch, arrays, f"{path}.")
        else:
            fields[name] = arrays.get(path)
    return kind(**fields)
