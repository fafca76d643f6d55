"""CPU instructions for the kernels, most on vectors of 16 scores, which LLVM maps onto any SIMD registers."""

from __future__ import annotations

from functools import partial
from typing import Any

from llvmlite import ir

from rmotif.kernels.compiler import backend, cgutils, instruction, types

CACHE_LINE = 64  # Bytes.
LANES = 16
BYTES_AT_ONCE = 64
TABLE_SIZE = 32
_SCORE = ir.IntType(16)
_VECTOR = ir.VectorType(_SCORE, LANES)
_ZERO = ir.Constant(_VECTOR, [0] * LANES)
_RUINOUS = ir.Constant(_VECTOR, [-(2**15)] * LANES)
_BYTE = ir.Constant(_VECTOR, [8] * LANES)


def _lanes() -> types.Type:
    return backend.Vector(_VECTOR)


def address(context: Any, builder: ir.IRBuilder, array_type: types.Array, array: ir.Value, index: ir.Value) -> ir.Value:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def vector_at(
    context: Any,
    builder: ir.IRBuilder,
    vector: ir.VectorType,
    array_type: types.Array,
    array: ir.Value,
    index: ir.Value,
) -> ir.Value:
    """The vector that begins at array[index], which need not be aligned."""
    pointer = builder.bitcast(address(context, builder, array_type, array, index), vector.as_pointer())
    return builder.load(pointer, align=1)


def splat(builder: ir.IRBuilder, vector: ir.VectorType, value: ir.Value) -> ir.Value:
    """A vector with this value in every lane."""
    first = builder.insert_element(vector(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, vector.count)(None))


@instruction
def prefetch(_: Any, array: types.Array, index: types.Integer) -> Any:
    """Start fetching array[index] into the CPU's cache. Harmless out of bounds."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> Any:
        pointer = builder.bitcast(address(context, builder, array, *arguments), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [pointer, cgutils.int32_t(0), cgutils.int32_t(3), cgutils.int32_t(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


@instruction
def count_bits(_: Any, value: types.Integer) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, arguments: builder.ctpop(arguments[0])


def _pick(builder: ir.IRBuilder, vector: ir.Value, sources: list[int]) -> ir.Value:
    """Lane i of the result is lane sources[i] of the vector, or zero where there is no such lane."""
    indices = [source if 0 <= source < LANES else LANES + source % LANES for source in sources]
    return builder.shuffle_vector(vector, _ZERO, ir.Constant(ir.VectorType(cgutils.int32_t, LANES), indices))


def _larger(builder: ir.IRBuilder, left: ir.Value, right: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_signed(">", left, right), left, right)


def _filled(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return splat(builder, _VECTOR, builder.trunc(value, _SCORE))


@instruction
def filled(_: Any, value: types.Integer) -> Any:
    return _lanes()(types.int64), lambda context, builder, _, arguments: _filled(builder, arguments[0])


@instruction
def counting(_: Any) -> Any:
    """0, 1, 2 and so on."""
    return _lanes()(), lambda *_: ir.Constant(_VECTOR, list(range(LANES)))


@instruction
def load(_: Any, array: Any, index: types.Integer) -> Any:
    """From array[index] on. From an int8 array, each lane takes two values: see `even_bytes` and `odd_bytes`."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        return vector_at(context, builder, _VECTOR, array, *arguments)

    return _lanes()(array, types.int64), generate


@instruction
def even_bytes(_: Any, vector: types.Type) -> Any:
    return _lanes()(_lanes()), lambda context, builder, _, arguments: builder.ashr(
        builder.shl(arguments[0], _BYTE), _BYTE
    )


@instruction
def odd_bytes(_: Any, vector: types.Type) -> Any:
    return _lanes()(_lanes()), lambda context, builder, _, arguments: builder.ashr(arguments[0], _BYTE)


@instruction
def store(_: Any, array: types.Array, index: types.Integer, vector: types.Type) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> Any:
        pointer = builder.bitcast(address(context, builder, array, *arguments[:2]), _VECTOR.as_pointer())
        builder.store(arguments[2], pointer, align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, _lanes()), generate


@instruction
def plus(_: Any, left: types.Type, right: types.Type) -> Any:
    return _lanes()(_lanes(), _lanes()), lambda context, builder, _, arguments: builder.add(*arguments)


@instruction
def minus(_: Any, left: types.Type, right: types.Type) -> Any:
    """Subtract, stopping at zero. The lanes must not be negative."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        signature = ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.usub.sat.v{LANES}i16")
        return builder.call(function, arguments)

    return _lanes()(_lanes(), _lanes()), generate


@instruction
def larger(_: Any, left: types.Type, right: types.Type) -> Any:
    return _lanes()(_lanes(), _lanes()), lambda context, builder, _, arguments: _larger(builder, *arguments)


@instruction
def shifted(_: Any, vector: types.Type, steps: types.Integer) -> Any:
    """Move every lane up by a constant number of steps (down, if negative), filling with zero."""
    if not isinstance(steps, types.IntegerLiteral):
        return None
    sources = [lane - steps.literal_value for lane in range(LANES)]
    return _lanes()(_lanes(), steps), lambda context, builder, _, arguments: _pick(builder, arguments[0], sources)


@instruction
def largest_below(_: Any, vector: types.Type) -> Any:
    """In each lane, the largest of the lanes below it. The lanes must not be negative."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        # A move across the halves of a register is slow, so there is only one.
        vector, half = arguments[0], LANES // 2

        def up_within_halves(steps: int) -> ir.Value:
            return _pick(builder, vector, [lane - steps if lane % half >= steps else -1 for lane in range(LANES)])

        for steps in (1, 2, 4):
            vector = _larger(builder, vector, up_within_halves(steps))
        return _larger(builder, up_within_halves(1), _pick(builder, vector, [-1] * half + [half - 1] * half))

    return _lanes()(_lanes()), generate


@instruction
def only_between(_: Any, vector: types.Type, first: types.Integer, end: types.Integer) -> Any:
    """Outside first <= lane < end, a loss that takes any score below zero."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        numbers = ir.Constant(_VECTOR, list(range(LANES)))
        from_first = builder.icmp_signed(">=", numbers, _filled(builder, arguments[1]))
        before_end = builder.icmp_signed("<", numbers, _filled(builder, arguments[2]))
        return builder.select(builder.and_(from_first, before_end), arguments[0], _RUINOUS)

    return _lanes()(_lanes(), types.int64, types.int64), generate


@instruction
def largest(_: Any, vector: types.Type) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        signature = ir.FunctionType(_SCORE, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.vector.reduce.smax.v{LANES}i16")
        return builder.sext(builder.call(function, arguments), ir.IntType(64))

    return types.int64(_lanes()), generate


@instruction
def lane_of(_: Any, vector: types.Type, value: types.Integer) -> Any:
    """The first lane with this value, or LANES."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        equal = builder.bitcast(builder.icmp_signed("==", arguments[0], _filled(builder, arguments[1])), _SCORE)
        return builder.zext(builder.cttz(equal, cgutils.false_bit), ir.IntType(64))

    return types.int64(_lanes(), types.int64), generate


@instruction
def translate(_: Any, table: Any, table_start: Any, codes: Any, codes_start: Any, out: Any, out_start: Any) -> Any:
    """Write what a table of 32 bytes has for each of the next 32 codes."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> Any:
        vector = ir.VectorType(cgutils.int8_t, TABLE_SIZE)
        values = vector_at(context, builder, vector, table, *arguments[:2])
        places = vector_at(context, builder, vector, codes, *arguments[2:4])
        target = builder.bitcast(address(context, builder, out, *arguments[4:]), vector.as_pointer())
        places, result = builder.and_(places, vector([TABLE_SIZE - 1] * TABLE_SIZE)), vector(None)
        for lane in map(cgutils.int32_t, range(TABLE_SIZE)):  # LLVM makes one byte shuffle of this.
            value = builder.extract_element(values, builder.extract_element(places, lane))
            result = builder.insert_element(result, value, lane)
        builder.store(result, target, align=1)
        return context.get_dummy_value()

    return types.void(table, types.int64, codes, types.int64, out, types.int64), generate


@instruction
def count_equal(_: Any, left: Any, left_start: Any, right: Any, right_start: Any, limit: Any) -> Any:
    """At how many of the next 64 bytes, or of the first `limit` of them, two arrays agree. Reads all 64."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        vector, word = ir.VectorType(cgutils.int8_t, BYTES_AT_ONCE), ir.IntType(BYTES_AT_ONCE)
        ours = vector_at(context, builder, vector, left, *arguments[:2])
        theirs = vector_at(context, builder, vector, right, *arguments[2:4])
        equal = builder.bitcast(builder.icmp_unsigned("==", ours, theirs), word)
        beyond = builder.sub(word(BYTES_AT_ONCE), arguments[4])
        return builder.ctpop(builder.shl(equal, _larger(builder, beyond, word(0))))

    return types.int64(left, types.int64, right, types.int64, types.int64), generate


@instruction
def best_run(_: Any, table: Any, first: Any, width: Any, rows: Any, codes: Any, codes_start: Any, limit: Any) -> Any:
    """The largest sum of consecutive scores, among `limit` of at most 64. Reads all 64.

    Score i is table[first + width * codes[codes_start + i] + i], in an int8 table with a constant number of rows.
    """
    if not isinstance(rows, types.IntegerLiteral):
        return None

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        table_array, place, row_width, _, code_array, code_place, count = arguments
        vector, pairs = ir.VectorType(cgutils.int8_t, BYTES_AT_ONCE), ir.VectorType(_SCORE, BYTES_AT_ONCE // 2)
        wanted, scores = vector_at(context, builder, vector, codes, code_array, code_place), vector(None)
        for row in range(rows.literal_value):
            is_its = builder.icmp_unsigned("==", wanted, vector([row] * vector.count))
            scores = builder.select(is_its, vector_at(context, builder, vector, table, table_array, place), scores)
            place = builder.add(place, row_width)
        end = splat(builder, vector, builder.trunc(count, cgutils.int8_t))
        within = builder.icmp_signed("<", vector(list(range(vector.count))), end)
        both, byte = builder.bitcast(builder.select(within, scores, vector(None)), pairs), pairs([8] * pairs.count)
        even, odd = builder.ashr(builder.shl(both, byte), byte), builder.ashr(both, byte)

        # Stretches merge in pairs. Each has its sum, and its best run from the start, to the end, and anywhere.
        larger, total = partial(_larger, builder), builder.add(even, odd)
        head, tail = (larger(larger(one, pairs(None)), total) for one in (even, odd))
        best = larger(head, tail)
        for step in (1, 2, 4, 8, 16):
            beside = ir.VectorType(cgutils.int32_t, pairs.count)([lane ^ step for lane in range(pairs.count)])
            next_total, next_head, next_tail, next_best = (
                builder.shuffle_vector(each, each, beside) for each in (total, head, tail, best)
            )
            best = larger(larger(best, next_best), builder.add(tail, next_head))
            head, tail = larger(head, builder.add(total, next_head)), larger(next_tail, builder.add(tail, next_total))
            total = builder.add(total, next_total)
        return builder.sext(builder.extract_element(best, cgutils.int32_t(0)), ir.IntType(64))

    return types.int64(table, types.int64, types.int64, rows, codes, types.int64, types.int64), generate
