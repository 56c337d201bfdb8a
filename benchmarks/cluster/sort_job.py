"""The size of the sort that race.py runs and results.py reports on."""

SERVERS, ASSIGNED, RECORD_BYTES = 10, 7, 24_000_000
