"""`python stopwatch.py REPORT COMMAND...` runs the command, and writes its seconds and peak bytes to REPORT.

It is a small process of its own because Linux starts a child's peak memory at its parent's.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path


def peak_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main(report: str, *command: str) -> int:
    started = time.monotonic()
    status = subprocess.call(command)
    wall_s, usage = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)

    Path(report).write_text(f"{wall_s} {usage.ru_utime + usage.ru_stime} {peak_bytes(usage)}")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
