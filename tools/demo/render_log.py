"""Keeps Cycles' progress out of the demo's output."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

STDOUT = 1  # Cycles writes to the descriptor from C, past `sys.stdout`
TROUBLE = re.compile("error|warning", re.IGNORECASE)


@contextmanager
def quiet_render() -> Iterator[None]:
    """Hold back standard output. Its errors and warnings go to standard error, and all of it if the block fails."""
    sys.stdout.flush()
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        original, failed = os.dup(STDOUT), True
        os.dup2(log.fileno(), STDOUT)
        try:
            yield
            failed = False
        finally:
            sys.stdout.flush()
            os.dup2(original, STDOUT)
            os.close(original)
            log.seek(0)
            sys.stderr.writelines(line for line in log if failed or TROUBLE.search(line))
