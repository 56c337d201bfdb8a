"""Processor instructions that numba does not expose. Callable from compiled code only."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _popcount(_typing: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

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


popcount: Any = intrinsic(_popcount)
"""popcount(word): the number of bits set in a uint64."""

prefetch: Any = intrinsic(_prefetch)
"""prefetch(array, index): start loading array[index]. Any index is safe."""
