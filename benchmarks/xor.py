"""Encoding and decoding, against `numpy.bitwise_xor` on the same bytes in the same run."""

import timeit
from collections.abc import Callable
from functools import partial

import numpy as np

from shufflelab.coded.scheme.packets import lay_out, without
from shufflelab.coded.scheme.server import Server

SEGMENT_BYTES = (64 << 10, 1 << 20, 16 << 20)
REPEATS = (2, 3, 5)


def measure() -> list[dict]:
    """Give a row for each work, r and size. A `ratio` above 1 means that ours is the faster."""
    return [row for repeat in REPEATS for size in SEGMENT_BYTES for row in _race(repeat, size)]


def _race(repeat: int, size: int) -> list[dict]:
    """Code the packet that server 0 sends to the r others, and decode it at server 1."""
    group = tuple(range(repeat + 1))
    random = np.random.default_rng(0)
    values = [np.frombuffer(random.bytes(repeat * size), np.uint8) for _ in group]
    sender, receiver = (
        Server(rank, {without(group, k): values for k in group if k != rank}) for rank in (0, 1)
    )
    layout = lay_out(dict.fromkeys(group, repeat * size), "balanced")[0]
    segments = [value[:size] for value in values[1:]]
    payload = _plain_xor(segments)
    encode, decode = partial(sender.encode, layout), partial(receiver.decode, layout, payload)
    decode()
    decoded = receiver.decoded[without(group, 1)][:size]
    if not (np.array_equal(encode(), payload) and np.array_equal(decoded, segments[0])):
        raise AssertionError("the scheme disagrees with numpy")

    rows = []
    # Encoding makes a new array, and decoding fills part of an old one. So does the peer.
    for work, ours, peer in (
        ("encode", encode, partial(_plain_xor, segments)),
        ("decode", decode, partial(_plain_xor, [payload, *segments[1:]], decoded)),
    ):
        seconds, peer_seconds = _best_times([ours, peer], calls=max(1, (16 << 20) // size))
        rows.append(
            {
                "work": work,
                "repeat": repeat,
                "segment_bytes": size,
                "seconds": seconds,
                "peer": "numpy.bitwise_xor",
                "peer_seconds": peer_seconds,
                "ratio": peer_seconds / seconds,
            }
        )
    return rows


def _plain_xor(operands: list[np.ndarray], out: np.ndarray | None = None) -> np.ndarray:
    result = np.bitwise_xor(operands[0], operands[1], out=out)
    for operand in operands[2:]:
        np.bitwise_xor(result, operand, out=result)
    return result


def _best_times(rivals: list[Callable[[], object]], calls: int) -> list[float]:
    # In turns, so that a busy spell of the machine slows both.
    rounds = [[timeit.timeit(rival, number=calls) / calls for rival in rivals] for _ in range(9)]
    return np.min(rounds, axis=0).tolist()


if __name__ == "__main__":
    from shufflelab.cli.common import print_table

    results = measure()
    print_table({name: [row[name] for row in results] for name in results[0]}, as_csv=False)
