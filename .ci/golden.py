"""Runs a strew binary outside the checkout, and compares what it writes with hashes."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = "strew.exe" if sys.platform == "win32" else "strew"
LINES = (ROOT / "tests/golden.sha256").read_text(encoding="utf-8").splitlines()
COMMANDS = [line.split()[2:] for line in LINES if line.startswith("#")]
# Every format whose bytes are fixed.
FORMAT_FLAGS = next(command[1:] for command in COMMANDS if command[0] == "build")


def run(strew: Path, arguments: list[str], folder: Path, worst_code: int = 0) -> None:
    result = subprocess.run([strew.resolve(), *arguments], cwd=folder, capture_output=True, check=False)
    if not 0 <= result.returncode <= worst_code:
        said = (result.stdout + result.stderr).decode(errors="replace")
        sys.exit(f"{said}error: `{strew} {' '.join(arguments)}` exited {result.returncode}")


def hash_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def outputs(project: Path) -> dict[str, str]:
    files = (file for file in (project / "out").rglob("*") if file.is_file() and not file.name.startswith("."))
    return {file.relative_to(project).as_posix(): hash_of(file) for file in files}


def require_same(found: dict[str, str], wanted: dict[str, str], what: str) -> None:
    differing = sorted({name for name, _ in found.items() ^ wanted.items()})
    if differing or not found:
        sys.exit(f"error: {what}: {', '.join(differing) or 'no files'}")
    print(f"ok: {what}: {len(found)} files are the same", flush=True)


def check_hashes(strew: Path) -> None:
    pinned = {name: digest for digest, name in (line.split() for line in LINES if not line.startswith("#"))}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "tests/scenes", folder, dirs_exist_ok=True)
        for command in COMMANDS:
            run(strew, command, Path(folder))
        require_same(outputs(Path(folder)), pinned, f"the demo and the scenes from {strew}, against the golden hashes")
