"""Shows that debug, release and target-cpu=native builds write the same bytes. Builds each that is not given."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import golden

KINDS = ["debug", "release", "native"]


def build(kind: str) -> Path:
    target, environment = golden.ROOT / os.environ.get("CARGO_TARGET_DIR", "target"), dict(os.environ)
    if kind == "native":
        target /= "native"
        environment |= {"RUSTFLAGS": "-C target-cpu=native"}
        # The FBX reader is C, and a compiler may fuse its arithmetic once it knows the CPU.
        if sys.platform == "linux":
            environment |= {"CFLAGS": "-march=native"}
    command = ["cargo", "build", "--locked", "--target-dir", str(target), *([] if kind == "debug" else ["--release"])]
    subprocess.run(command, cwd=golden.ROOT, env=environment, check=True)
    return target / ("debug" if kind == "debug" else "release") / golden.PROGRAM


def dress(strew: Path, pipeline: Path) -> dict[str, str]:
    """Each build has a cache of its own, or it would only repeat another's results."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["build", str(pipeline.resolve()), "--out", "out", "--cache", "cache", *golden.FORMAT_FLAGS]
        # Outputs with findings must be the same too.
        golden.run(strew, arguments, Path(folder), worst_code=1)
        return golden.outputs(Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipelines", nargs="*", type=Path, help="to compare as well as the golden builds")
    for kind in KINDS:
        parser.add_argument(f"--{kind}", type=Path, metavar="BINARY")
    arguments = parser.parse_args()
    binaries = [getattr(arguments, kind) or build(kind) for kind in KINDS]
    if len({golden.hash_of(binary) for binary in binaries}) < len(binaries):
        sys.exit("error: two of the binaries are the same build")
    for binary in binaries:
        golden.check_hashes(binary)
    for pipeline in arguments.pipelines:
        wanted = dress(binaries[0], pipeline)
        for binary in binaries[1:]:
            golden.require_same(dress(binary, pipeline), wanted, f"{pipeline} from {binary}, against {binaries[0]}")


if __name__ == "__main__":
    main()
