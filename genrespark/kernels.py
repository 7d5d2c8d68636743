"""How kernels are compiled, and the few machine operations that Numba has no spelling for.

The operations are portable LLVM vector code: AVX2 on x86, NEON on Arm. None checks bounds.
Numba's cache notices changes only in a kernel's own file, so after editing a function that
other files' kernels call, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 64
"""Scores that `best_lane_of` adds and compares at once."""
BLOCK = 16
"""Columns that `add_rows` sums at once."""

_BYTE, _SHORT, _INT, _LONG = (ir.IntType(bits) for bits in (8, 16, 32, 64))


_njit: Any = numba.njit
_operation: Any = intrinsic  # callers leave out its first argument, which mypy cannot know


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that writes into its arguments and allocates nothing.

    Without allocation there is no reference counting, which would cost more than most kernels do.
    """
    return _njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small helper into the kernels that call it."""
    return _njit(error_model="numpy", forceinline=True, _nrt=False)(function)


def _pointer(context: Any, builder: Any, kind: Any, *where: Any) -> Any:
    array, index, to = where
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), to.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _splat(builder: Any, value: Any, count: int) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, count), None)
    first = builder.insert_element(empty, value, _INT(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT, count), None))


@_operation
def load_word(typing: Any, array: Any, index: Any) -> Any:
    """The eight bytes that begin at `array.flat[index]`, as a little-endian uint64."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, array, *values, _LONG), align=1)

    return types.uint64(array, types.int64), generate


@_operation
def store_word(typing: Any, array: Any, index: Any, word: Any) -> Any:
    """Write the eight bytes that begin at `array.flat[index]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _pointer(context, builder, array, *values[:2], _LONG), align=1)

    return types.void(array, types.int64, types.uint64), generate


@_operation
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask for `array.flat[index]` ahead of its use."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _pointer(context, builder, array, *values, _BYTE)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(array, types.int64), generate


@_operation
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.uint64), generate


@_operation
def space_bits(typing: Any, data: Any, index: Any) -> Any:
    """One bit for each of the 64 bytes from `data[index]` on: set where it is ASCII white space."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(_BYTE, 64)
        block = builder.load(_pointer(context, builder, data, *values, vector), align=1)

        def five_from(first: int) -> Any:
            shifted = builder.sub(block, vector([first] * 64))
            return builder.icmp_unsigned("<", shifted, vector([5] * 64))

        return builder.bitcast(builder.or_(five_from(9), five_from(28)), _LONG)

    return types.uint64(data, types.int64), generate


@_operation
def copy_row(typing: Any, target: Any, to: Any, source: Any, row: Any) -> Any:
    """`target[to] = source[row]`, for rows of eight int32."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(_INT, 8)
        to, row = (builder.mul(values[at], _LONG(8)) for at in (1, 3))
        loaded = builder.load(_pointer(context, builder, source, values[2], row, vector), align=4)
        builder.store(loaded, _pointer(context, builder, target, values[0], to, vector), align=4)

    return types.void(target, types.uint64, source, types.uint64), generate


def best_lane_of(count: int) -> Any:
    """Make `best_lane(table, starts, group, lane)`, which adds rows and finds the largest sum.

    The rows are `LANES` int16, from `lane` on, at the `group`th `count` of the uint32 `starts` into
    `table.flat`. The result is `256 * sum + its lane`, and ties go to the last lane.
    """

    @_operation
    def best_lane(typing: Any, table: Any, starts: Any, group: Any, lane: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector, first = ir.VectorType(_SHORT, LANES), builder.mul(values[2], _LONG(count))
            total = ir.Constant(vector, None)
            for row in range(count):
                index = builder.add(first, _LONG(row))
                start = builder.load(_pointer(context, builder, starts, values[1], index, _INT))
                at = builder.add(builder.zext(start, _LONG), values[3])
                weights = _pointer(context, builder, table, values[0], at, vector)
                total = builder.add(total, builder.load(weights, align=2))
            best = _call(builder, f"llvm.vector.reduce.smax.v{LANES}i16", _SHORT, total)
            winners = builder.icmp_signed("==", total, _splat(builder, best, LANES))
            above = builder.ctlz(builder.bitcast(winners, _LONG), ir.IntType(1)(1))
            winner = builder.add(builder.sub(_LONG(LANES - 1), above), values[3])
            return builder.or_(builder.shl(builder.sext(best, _LONG), _LONG(8)), winner)

        return types.int64(table, starts, types.uint64, types.int64), generate

    return best_lane


@_operation
def add_rows(typing: Any, table: Any, starts: Any, factors: Any, column: Any, out: Any) -> Any:
    """`out[column:][:BLOCK] = sum(factor * table.flat[start + column:][:BLOCK])`, in order.

    `table` holds int16, `starts` uint32, and `factors` and `out` float32.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        real = ir.FloatType()
        shorts, reals = ir.VectorType(_SHORT, BLOCK), ir.VectorType(real, BLOCK)
        total = cgutils.alloca_once_value(builder, ir.Constant(reals, None))
        count = context.make_array(starts)(context, builder, values[1]).nitems
        with cgutils.for_range(builder, count) as loop:
            start = builder.load(_pointer(context, builder, starts, values[1], loop.index, _INT))
            factor = builder.load(_pointer(context, builder, factors, values[2], loop.index, real))
            at = builder.add(builder.zext(start, _LONG), values[3])
            row = builder.load(_pointer(context, builder, table, values[0], at, shorts), align=2)
            term = builder.fmul(builder.sitofp(row, reals), _splat(builder, factor, BLOCK))
            builder.store(builder.fadd(builder.load(total), term), total)
        target = _pointer(context, builder, out, values[4], values[3], reals)
        builder.store(builder.load(total), target, align=4)

    return types.void(table, starts, factors, types.int64, out), generate


def aligned(rows: NDArray[Any]) -> NDArray[Any]:
    """A copy that begins on a cache line, so that a row touches as few lines as it can."""
    room = np.empty(rows.nbytes + 128, np.uint8)
    copy = np.ndarray(rows.shape, rows.dtype, room, -room.ctypes.data % 128)
    copy[:] = rows
    return copy
