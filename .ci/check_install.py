"""Installs strew as a user would, and checks that it writes the golden bytes outside the checkout."""

import argparse
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from golden import PROGRAM, ROOT, check_hashes


def from_archive(archive: Path, scratch: Path) -> Path:
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(scratch)
    else:
        with tarfile.open(archive) as tarred:
            tarred.extractall(scratch, filter="data")
    (folder,) = scratch.iterdir()
    return folder / PROGRAM


def from_git(root: Path, is_debug: bool, scratch: Path) -> Path:
    """Installs the last commit, so a file that was never committed is missed here as a user would miss it."""
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    command = ["cargo", "install", "--locked", "--git", ROOT.as_uri(), "--rev", commit, "--root", str(root), "strew"]
    subprocess.run([*command, *(["--debug"] if is_debug else [])], cwd=scratch, check=True)
    return root / "bin" / PROGRAM


def from_crates(scratch: Path) -> Path:
    """Cargo builds each packaged crate from the packages of the others, and so leaves a binary made only of them."""
    subprocess.run(["cargo", "package", "--workspace", "--locked", "--target-dir", scratch], cwd=ROOT, check=True)
    return scratch / "debug" / PROGRAM


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    ways = parser.add_subparsers(dest="way", required=True)
    ways.add_parser("archive", help="from what package.py made").add_argument("file", type=Path)
    ways.add_parser("crates", help="from what `cargo package --workspace` makes")
    git = ways.add_parser("git", help="with `cargo install --git`")
    git.add_argument("--root", type=Path, metavar="DIR", help="keep the binary, in DIR/bin")
    git.add_argument("--debug", action="store_true", help="build with the dev profile")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if arguments.way == "archive":
            strew = from_archive(arguments.file, scratch)
        elif arguments.way == "crates":
            strew = from_crates(scratch)
        else:
            strew = from_git((arguments.root or scratch).resolve(), arguments.debug, scratch)
        if not strew.is_file():
            sys.exit(f"error: there is no {strew}")
        check_hashes(strew)


if __name__ == "__main__":
    main()
