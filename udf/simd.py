"""A Numba type for 32 floats that are worked on at once.

Numba vectorises simple loops, but not a recursion with inner loops over states. `Vector` makes the
vectors explicit. LLVM maps them to whatever the processor has, be it AVX-512, AVX2 or NEON.
Arithmetic operators take vectors or plain numbers. Nothing here can be called outside a kernel.

Every operation is rounded on its own, and sums across lanes have a fixed order, so all processors give the
same bits. That is why a product and a sum are never fused.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from calltide.udf.kernels import allocator, inlined
from calltide.udf.types import Float32s

WIDTH = 32
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
INTS = ir.VectorType(ir.IntType(32), WIDTH)
LN2 = float(np.log(2))

Vector = Any


class VectorType(types.Type):
    """The type that Numba infers for a vector."""


VECTOR = VectorType("Vector")
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, FLOATS))


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """`value` as a vector: a plain number is copied to each lane."""
    if kind == VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, INTS(None))


def _instruction(emit: Callable[..., Any], result: Any = VECTOR) -> Any:
    """A kernel function that widens its arguments and emits `emit(builder, *arguments)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(cgutils.unpack_tuple(builder, values[0]), signature.args[0], strict=True)
        return emit(builder, *(_widen(context, builder, value, kind) for value, kind in pairs))

    return intrinsic(lambda _, *kinds: (result(types.StarArgTuple.from_types(kinds)), generate))


def _define_operator(symbols: list[Any], name: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return getattr(builder, name)(*(_widen(context, builder, value, kind) for value, kind in pairs))

    for symbol in symbols:
        type_callable(symbol)(lambda _: lambda a, b: VECTOR if VECTOR in (a, b) else None)
        for kinds in (VECTOR, VECTOR), (VECTOR, types.Number), (types.Number, VECTOR):
            lower_builtin(symbol, *kinds)(generate)


_define_operator([operator.add, operator.iadd], "fadd")
_define_operator([operator.sub], "fsub")
_define_operator([operator.mul], "fmul")
_define_operator([operator.truediv], "fdiv")


def _add_lanes(builder: Any, x: Any) -> Any:
    for half in (WIDTH >> shift for shift in range(1, WIDTH.bit_length())):
        x = builder.fadd(x, builder.shuffle_vector(x, x, INTS([lane ^ half for lane in range(WIDTH)])))
    return builder.fpext(builder.extract_element(x, ir.IntType(32)(0)), ir.DoubleType())


def _power_of_two(builder: Any, k: Any) -> Any:
    return builder.bitcast(builder.shl(builder.add(builder.fptosi(k, INTS), INTS(127)), INTS(23)), FLOATS)


def _exponent(builder: Any, x: Any) -> Any:
    return builder.sitofp(builder.sub(builder.lshr(builder.bitcast(x, INTS), INTS(23)), INTS(127)), FLOATS)


splat = _instruction(lambda _, x: x)
total = _instruction(_add_lanes, types.float64)
if_less = _instruction(lambda builder, a, b, x, y: builder.select(builder.fcmp_ordered("<", a, b), x, y))
truncate = _instruction(lambda builder, x: builder.sitofp(builder.fptosi(x, INTS), FLOATS))
power_of_two = _instruction(_power_of_two)
exponent = _instruction(_exponent)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    index = [values[1], values[2], context.get_constant(types.intp, 0)]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, array, index), FLOATS.as_pointer()
    )


@intrinsic
def load(_: Any, array: Any, i: Any, j: Any) -> Any:
    """`array[i, j, :]` of an array from `allocate`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), typ=FLOATS, align=4)

    return VECTOR(array, types.intp, types.intp), generate


@intrinsic
def store(_: Any, array: Any, i: Any, j: Any, x: Any) -> Any:
    """`array[i, j, :] = x`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return types.void(array, types.intp, types.intp, VECTOR), generate


@allocator
def allocate(rows: int, columns: int, value: float) -> Float32s:
    """A table of vectors, each on a cache line's boundary and filled with `value`."""
    size = rows * columns * WIDTH
    memory = np.empty(size + 16, np.float32)
    skip = np.int64(-memory.ctypes.data % 64) // 4
    table = memory[skip : skip + size].reshape(rows, columns, WIDTH)
    for i in range(rows):
        for j in range(columns):
            store(table, i, j, splat(value))
    return table


@inlined
def exp(x: Vector) -> Vector:
    """e**x to a relative 3e-6, for x within 80 of zero: a power of two times a Taylor series."""
    k = truncate(x * (1 / LN2) + 128.5) - 128
    r = x - k * LN2
    return power_of_two(k) * (1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 119.4))))))


@inlined
def log(x: Vector) -> Vector:
    """ln x for a positive x: its exponent, plus the series of 2 artanh((m - 1) / (m + 1)) for the rest."""
    k = exponent(x * 2**0.5)
    rest = x * power_of_two(0 - k)
    s = (rest - 1) / (rest + 1)
    return k * LN2 + s * (2 + s * s * (2 / 3 + s * s * (2 / 5 + s * s * (2 / 7))))


@inlined
def exp_minus(x: Vector, offset: float) -> Vector:
    """e**x - offset for x below 80, to a relative 2e-7 even as expm1. It is slower than `exp`."""
    x = if_less(x, -80, -80, x)
    k = truncate(x * (1 / LN2) + 128.5) - 128
    r = x - k * LN2
    series = 1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 119.66 + r * (1 / 718)))))
    return power_of_two(k) * (r * series) + (power_of_two(k) - offset)


@inlined
def floor(x: Vector) -> Vector:
    """The whole part of a positive x of any size."""
    return if_less(x, 2.0**23, truncate(x), x)


def _stretch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(array.data, [values[1]]), FLOATS.as_pointer())


@intrinsic
def read(_: Any, array: Any, start: Any) -> Any:
    """`WIDTH` neighbours from a contiguous float32 array, counting through its rows."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_stretch(context, builder, signature, values), typ=FLOATS, align=4)

    return VECTOR(array, types.intp), generate


@intrinsic
def write(_: Any, array: Any, start: Any, x: Any) -> Any:
    """The reverse of `read`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _stretch(context, builder, signature, values), align=4)

    return types.void(array, types.intp, VECTOR), generate


@intrinsic
def uniform(_: Any, counter: Any) -> Any:
    """Random numbers between 0 and 1: MurmurHash3's mix of `counter`, `counter + 1` and so on, twice over."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def spread(number: Any) -> Any:
            first = builder.insert_element(INTS(None), builder.trunc(number, INTS.element), INTS.element(0))
            return builder.shuffle_vector(first, first, INTS(None))

        x = builder.add(spread(values[0]), INTS(list(range(WIDTH))))
        for _ in range(2):
            for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
                x = builder.mul(builder.xor(x, builder.lshr(x, INTS(shift))), INTS(factor))
            x = builder.xor(x, spread(builder.lshr(values[0], values[0].type(32))))
        odd = builder.or_(builder.lshr(x, INTS(8)), INTS(1))
        return builder.fmul(builder.sitofp(odd, FLOATS), FLOATS(2.0**-24))

    return VECTOR(types.int64), generate
