"""Setuptools, plus one file in each wheel: the Java libraries that we load, from Pyserini's jar.

Pyserini cannot be a dependency, even of the build: it asks for torch, on Linux a CUDA build of several GB.
"""

import base64
import hashlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from setuptools import build_meta
from setuptools.build_meta import *  # noqa: F403 (the hooks that we leave as they are)

PYSERINI = "pyserini==1.6.0"  # 2.x needs Python 3.12 and writes another index format
FAT_JAR = "pyserini/resources/jars/anserini-1.7.1-fatjar.jar"
FAT_JAR_SHA256 = "183bf5b53c82441b249d475f66f73aaa3e7dedd8892dece747e3680a1fda34f3"
OUR_JAR = "tellmemore_java/anserini.jar"
# Whole libraries, unchanged, and the licence notices. Most of the rest is native code for neural models.
KEPT = (
    "LICENSE",
    "NOTICE",
    "META-INF/",
    "log4j2.xml",
    "com/fasterxml/jackson/",
    "io/anserini/",
    "org/apache/commons/",
    "org/apache/logging/",
    "org/apache/lucene/",
    "org/kohsuke/args4j/",
    "org/slf4j/",
    "org/tartarus/",
)


def build_wheel(wheel_directory: str, *settings: Any, **named: Any) -> str:
    # Setuptools would also ship the modules that were deleted since its last build.
    shutil.rmtree("build/lib", ignore_errors=True)
    return _add_jar(Path(wheel_directory, build_meta.build_wheel(wheel_directory, *settings, **named)))


def build_editable(wheel_directory: str, *settings: Any, **named: Any) -> str:
    return _add_jar(Path(wheel_directory, build_meta.build_editable(wheel_directory, *settings, **named)))


def _add_jar(wheel: Path) -> str:
    jar = _trimmed(_fat_jar())
    digest = base64.urlsafe_b64encode(hashlib.sha256(jar).digest()).decode().rstrip("=")
    with ZipFile(io.BytesIO(wheel.read_bytes())) as before, ZipFile(wheel, "w", ZIP_DEFLATED) as after:
        after.writestr(OUR_JAR, jar)
        for entry in before.infolist():
            content = before.read(entry)
            if entry.filename.endswith(".dist-info/RECORD"):
                content += f"{OUR_JAR},sha256={digest},{len(jar)}\n".encode()
            after.writestr(entry, content)
    return wheel.name


def _fat_jar() -> bytes:
    """Through the installer that is building us, so that its index, proxy and cache settings apply."""
    if uv := os.environ.get("UV"):  # uv tells the programs that it starts where it is
        install = [uv, "pip", "install", "--python", sys.executable]
    else:
        install = [sys.executable, "-m", "pip", "install", "--no-user", "--no-compile"]
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.call([*install, "--no-deps", "--target", folder, PYSERINI]):
            sys.exit(f"cannot get {PYSERINI}, which holds Lucene, from your package index")
        jar = Path(folder, FAT_JAR).read_bytes()
    if hashlib.sha256(jar).hexdigest() != FAT_JAR_SHA256:
        sys.exit(f"the jar in your package index's {PYSERINI} is not the one that Pyserini published")
    return jar


def _trimmed(jar: bytes) -> bytes:
    trimmed = io.BytesIO()
    with ZipFile(io.BytesIO(jar)) as before, ZipFile(trimmed, "w") as after:
        for entry in before.infolist():
            if entry.filename.startswith(KEPT):
                after.writestr(entry, before.read(entry))
    return trimmed.getvalue()
