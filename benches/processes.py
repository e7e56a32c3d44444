"""Start strew and Blender, and time them."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

HERE = Path(__file__).resolve().parent
METER = [sys.executable, "-IS", str(HERE / "meter.py")]
WATCH_LIMIT_SECONDS = 600


class BenchError(Exception):
    """Why the benchmark cannot go on."""


@dataclass(frozen=True)
class Build:
    """One run of `strew build`, timed as a whole process."""

    seconds: float
    mib: float
    report: dict[str, Any]
    cache_mb: float

    @property
    def props(self) -> int:
        return sum(layer["placed"] for layer in self.report["layers"].values())

    @property
    def seconds_per_prop(self) -> float:
        return self.seconds / self.props


@dataclass(frozen=True)
class Peer:
    """One run of blender_scatter.py. The times cover the node graph alone."""

    version: str
    instances: int
    seconds: float
    edit_seconds: float
    mib: float


@contextmanager
def workspace(pipeline: Path) -> Iterator[list[str]]:
    """strew's arguments for an empty cache and output folder, which are deleted afterwards."""
    folder = Path(tempfile.mkdtemp(dir=pipeline.parent))
    try:
        yield [str(pipeline), "--json", "--cache", str(folder / "cache"), "--out", str(folder / "out")]
    finally:
        shutil.rmtree(folder)


def output_of(command: list[str], folder: Path | None = None) -> tuple[list[str], str]:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchError(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout.splitlines(), done.stderr


def build(strew: str, arguments: list[str], is_hopeless: bool = False) -> Build:
    lines, messages = output_of([*METER, strew, "build", *arguments])
    cost = json.loads(lines[-1])
    if cost["code"] not in (0, 1):
        raise BenchError(f"strew build {arguments[0]} ended with {cost['code']}:\n{messages}")
    cache = Path(arguments[arguments.index("--cache") + 1])
    cache_mb = sum(file.stat().st_size for file in cache.iterdir()) / 1e6
    result = Build(cost["seconds"], cost["mib"], json.loads(lines[-2]), cache_mb)
    if is_hopeless:
        return result
    if not result.props:
        raise BenchError(f"strew build {arguments[0]} placed nothing:\n{messages}")
    if cost["code"]:
        print(f"{messages}{len(result.report['findings'])} audit findings", file=sys.stderr)
    return result


def compile_strew(root: Path, folder: Path) -> tuple[str, float]:
    """Run the README's first command in a new clone of `root`; give the binary and the seconds."""
    output_of(["git", "clone", "--quiet", str(root), str(folder)])
    # The download is not timed.
    subprocess.run(["cargo", "fetch", "--locked"], cwd=folder, check=True)
    started = time.perf_counter()
    subprocess.run(
        ["cargo", "run", "--release", "--target-dir", "target", "--", "build"],
        cwd=folder,
        check=True,
        stdout=sys.stderr,
    )
    return str(folder / "target/release/strew"), time.perf_counter() - started


def next_report(stream: IO[str] | None) -> dict[str, Any]:
    line = stream.readline() if stream else ""
    if not line:
        raise BenchError("strew watch ended without a report")
    report: dict[str, Any] = json.loads(line)
    return report


def watch(strew: str, arguments: list[str], file: Path, saves: list[bytes]) -> list[tuple[float, dict[str, Any]]]:
    """Save `file` with each content in turn; give the seconds until strew's report, and the report."""
    original, results = file.read_bytes(), []
    command = [strew, "watch", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        deadline = threading.Timer(WATCH_LIMIT_SECONDS, process.kill)
        deadline.start()
        try:
            next_report(process.stdout)
            for content in saves:
                time.sleep(0.5)  # An artist's saves find the watcher idle.
                started = time.perf_counter()
                file.write_bytes(content)
                report = next_report(process.stdout)
                while not report["layers"]:  # It read the file half saved, and will build again.
                    report = next_report(process.stdout)
                results.append((time.perf_counter() - started, report))
        finally:
            deadline.cancel()
            process.kill()
    file.write_bytes(original)
    return results


def blender(python: str, before: Path, after: Path, cell_size: float) -> Peer:
    script = [python, str(HERE / "blender_scatter.py"), str(before), str(after), str(cell_size)]
    lines, messages = output_of([*METER, *script])
    if json.loads(lines[-1])["code"]:
        raise BenchError(f"Blender failed:\n{messages}")
    # Blender prints lines of its own as it starts and ends.
    return Peer(**json.loads(next(line for line in lines if line.startswith("{"))))
