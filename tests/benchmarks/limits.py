"""Files past each limit, read under a cap on memory and time, beside the largest that is allowed.

A refusal must name its limit, and cost no more than reading 50,000 nodes in the same format.
"""

import gzip
import sys
import tempfile
import time
from pathlib import Path

import bneditor
from bneditor.model import limits
from tests import oversized
from tests.benchmarks import peers

_SLACK = 1.5


def measure(path):
    start, message = time.perf_counter(), ""
    try:
        bneditor.load(path)
    except bneditor.Error as error:
        message = str(error).removeprefix(f"{path}: ")
    return time.perf_counter() - start, peers.megabytes(), message


def main():
    failed = False
    with tempfile.TemporaryDirectory() as folder:

        def read(suffix, data):
            (path := Path(folder, f"m.{suffix}")).write_bytes(data)
            return peers.ask("tests.benchmarks.limits", str(path), may_fail=True)

        most = oversized.networks()["nodes"]()[:-1]
        allowed = {s: read(s, write(most).encode()) for s, write in oversized.WRITERS.items()}
        for suffix, (seconds, megabytes, message) in allowed.items():
            print(f"{'allowed':16}{suffix:8}{seconds:6.2f} s{megabytes:6.0f} MB  {message}")
            failed |= bool(message)
        cases = [
            (f"{limit} ×{times}", suffix, lambda text=text: text().encode())
            for times in (1, 20)
            for limit, suffix, text in oversized.texts(times)
        ]
        padded = b"{" + b" " * limits.FILE_BYTES
        crowded = b'{"nodes": [' + b"[]," * (limits.JSON_VALUES + 1)
        cases += [("values", "json", lambda: crowded)]
        cases += [
            ("bytes", "json", lambda: padded),
            ("unpacked", "json", lambda: gzip.compress(padded, 1)),
        ]
        for limit, suffix, data in cases:
            seconds, megabytes, message = read(suffix, data()) or (peers.SECONDS, 4096, "capped")
            named = any(word in message for word in ("limit", "at most", "nested"))
            poor = not named or seconds > _SLACK * allowed[suffix][0]
            failed |= poor
            figures = f"{seconds:6.2f} s{megabytes:6.0f} MB"
            print(f"{limit:16}{suffix:8}{figures} {' !'[poor]}{message[:80]}")
    return failed


if __name__ == "__main__":
    peers.answer_if_asked(measure)
    sys.exit(main())
