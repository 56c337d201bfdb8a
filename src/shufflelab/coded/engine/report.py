"""What a run sent, and how long each phase took."""

from dataclasses import dataclass

from shufflelab.coded.engine.settings import SchemeName

RACE_COLUMNS = ("assigned", "subfiles", "maps", "packed_bytes")
PHASES = ("map", "encode", "shuffle", "decode", "reduce")


@dataclass(frozen=True)
class Report:
    """What a MapReduce run sent, and how long each phase took.

    Counts and bytes are totals over all servers. A *subfile* is a piece of the input. A coded
    packet is the XOR of several parts, each *padded* to the length of the longest.

    Attributes
    ----------
    scheme : str
        "conventional", "uncoded" or "coded".
    payload_bytes : int
        The traffic of the shuffle phase, with each packet counted once however many get it.
    seconds : float
        The sum of the five phases' times. Start-up is left out.
    repeat : int
        How many servers' maps of each subfile are used; 1 under "conventional".
    packets : int
        The number of packets in the shuffle phase.
    intermediate_bytes : int
        The size of Map's output, with each subfile counted once.
    padding_bytes : int
        The part of the payload that is padding, which values of equal size would not need.
    label_bytes : int
        The lengths and checksums that the servers exchange first. Not part of the payload.
    sent_bytes : int
        The payload handed to the network: by unicast, a copy for each receiver; by multicast, one
        copy and whatever was sent again.
    repaired_bytes : int
        The bytes that multicast lost, and that were sent again over MPI.
    map_seconds, encode_seconds, shuffle_seconds, decode_seconds, reduce_seconds : float
        The time of each phase. Every server ends a phase before any starts the next. Reduce
        includes writing or gathering the output.
    assigned : int
        How many servers each subfile was assigned to. The first `repeat` to finish are used.
    subfiles : int
        The number of subfiles.
    maps : int
        The maps run: `repeat` for each subfile, and those that finished too late and were dropped.
    packed_bytes : int
        The bytes that were moved to other packets to reduce the padding.
    """

    scheme: SchemeName
    payload_bytes: int
    seconds: float
    repeat: int
    packets: int
    intermediate_bytes: int
    padding_bytes: int
    label_bytes: int
    sent_bytes: int
    repaired_bytes: int
    map_seconds: float
    encode_seconds: float
    shuffle_seconds: float
    decode_seconds: float
    reduce_seconds: float
    assigned: int
    subfiles: int
    maps: int
    packed_bytes: int
