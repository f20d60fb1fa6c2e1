"""A script: `fetch.py ADDRESS BYTES SECONDS` writes at most so many bytes of an address to standard output.

It gives up after so many seconds of silence, and then says why on standard error. It imports nothing of Likewise.
"""

import sys
from http.client import HTTPException
from urllib.request import urlopen

CHUNK = 1 << 20  # bytes, at most


def fetch(address: str, most: int, timeout: float) -> None:
    with urlopen(address, timeout=timeout) as response:
        while most and (chunk := response.read1(min(most, CHUNK))):
            most -= sys.stdout.buffer.write(chunk)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        fetch(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
    except (OSError, HTTPException, ValueError) as error:
        sys.exit(str(getattr(error, "reason", error)) or type(error).__name__)
