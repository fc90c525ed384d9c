"""Measuring in a subprocess, capped in memory and time."""

import json
import re
import resource
import subprocess
import sys
from pathlib import Path

BYTES = 4 * 2**30
SECONDS = 60


def ask(module, job, may_fail):
    """What `module` measures for the job, or None if it fails and may."""
    command = [sys.executable, "-m", module, "--measure"]
    try:
        done = subprocess.run(
            command,
            input=json.dumps(job),
            capture_output=True,
            text=True,
            timeout=SECONDS,
            check=True,
        )
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError) as error:
        if may_fail:
            return None
        error.add_note(str(error.stderr)[-2000:])
        raise
    return json.loads(done.stdout)


def megabytes(field="VmHWM"):
    """This process's peak memory, or with "VmRSS" its present one. Linux only."""
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def answer_if_asked(measure):
    if sys.argv[1:] == ["--measure"]:
        resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
        print(json.dumps(measure(json.load(sys.stdin))))
        sys.exit()
