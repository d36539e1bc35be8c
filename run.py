"""Run a command in the project's own environment, setting it up first if need be.

python3 run.py tellmemore demo
python3 run.py pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
UV = "uv>=0.9,<1"


def main(command: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script may meet any Python)
        sys.exit("tellmemore needs Python 3.11 or newer")
    if not command:
        sys.exit(__doc__)
    tools = PROJECT / ".tools" / PROGRAMS
    if not any(tools.glob("uv*")):
        venv.create(tools.parent, with_pip=True, clear=True)
        subprocess.run([tools / "python", "-m", "pip", "install", "--quiet", UV], check=True)
    options = ["--frozen", "--project", str(PROJECT), "--python", sys.executable]
    run = [str(tools / "uv"), "run", *options, *command]
    if os.name != "nt":
        os.execv(run[0], run)
    return subprocess.call(run)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
