"""Processor instructions that numba does not expose. Callable from compiled code only."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


def _popcount(_typing: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


def _highest_bit(_typing: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        zeros = builder.ctlz(arguments[0], ir.IntType(1)(0))
        return builder.sub(zeros.type(63), zeros)

    return types.int64(types.uint64), generate


def _prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_writing, keep_close, is_data = int32(1), int32(3), int32(1)
        builder.call(call, [address, for_writing, keep_close, is_data])
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


def _increment_before(_typing: Any, array: Any, _index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data, index = context.make_array(array)(context, builder, arguments[0]).data, arguments[1]
        int32 = ir.IntType(32)
        vector = ir.VectorType(int32, LANES)
        first = builder.gep(data, [builder.and_(index, index.type(-LANES))])
        address = builder.bitcast(first, vector.as_pointer())
        lane = builder.trunc(builder.and_(index, index.type(LANES - 1)), int32)
        lanes = builder.insert_element(vector(None), lane, int32(0))
        lanes = builder.shuffle_vector(lanes, lanes, vector(None))
        before = builder.zext(builder.icmp_signed("<", vector(list(range(LANES))), lanes), vector)
        builder.store(builder.add(builder.load(address, align=4), before), address, align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


popcount: Any = intrinsic(_popcount)
"""popcount(word): the number of bits set in a uint64."""

highest_bit: Any = intrinsic(_highest_bit)
"""highest_bit(word): the place of a uint64's highest set bit, from 0; −1 if it has none."""

prefetch: Any = intrinsic(_prefetch)
"""prefetch(array, index): start loading array[index]. Any index is safe."""

increment_before: Any = intrinsic(_increment_before)
"""increment_before(array, index): in a uint32 array cut into rows of LANES, add 1 to the
entries that come before `index` in its row, all in one vector operation."""
