from shufflelab.coded.engine import datagrams

JOB = b"this job"
DATAGRAM = datagrams.pack(JOB, 2, 7, b"abc")


def test_another_job_is_ignored():
    assert datagrams.unpack(b"that job", DATAGRAM) is None


def test_any_flipped_bit_is_caught():
    number = int.from_bytes(DATAGRAM)
    damaged = ((number ^ 1 << bit).to_bytes(len(DATAGRAM)) for bit in range(8 * len(DATAGRAM)))
    assert {datagrams.unpack(JOB, datagram) for datagram in damaged} == {None}


def test_any_truncation_is_caught():
    assert {datagrams.unpack(JOB, DATAGRAM[:end]) for end in range(len(DATAGRAM))} == {None}


def test_a_full_datagram_fills_one_ethernet_frame():
    ip_and_udp_headers = 20 + 8
    assert len(datagrams.pack(JOB, 0, 0, bytes(datagrams.DATA))) + ip_and_udp_headers == 1500
