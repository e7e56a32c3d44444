"""The licence notices of the crates that are built into the binary."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from golden import ROOT

NOTICE = re.compile(r"(?i)(un)?licen[cs]e|copying|copyright|notice")
PREFACE = "strew contains Rust's standard library (MIT OR Apache-2.0) and the crates below.\n"


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def crates(target: str) -> list[dict[str, Any]]:
    tree = cargo("tree", "--package=strew", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))["packages"]
    return [crate for crate in packages if crate["source"] and (crate["name"], f"v{crate['version']}") in used]


def texts(crate: dict[str, Any]) -> list[str]:
    """The crate's own notices with those of any C that it bundles, or else the standard text of its licence."""
    files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
    notices = [file for file in files if file.is_file() and NOTICE.match(file.name) and file.suffix != ".rs"]
    if notices:
        return [file.read_text(encoding="utf-8", errors="replace") for file in notices]
    choices = re.split(r" OR |/", crate["license"] or "")
    if "Apache-2.0" in choices:
        return [(ROOT / "LICENSE-APACHE").read_text(encoding="utf-8")]
    if "MIT" in choices:
        mit, holders = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8"), ", ".join(crate["authors"])
        return [f"Copyright (c) {holders or 'the authors of ' + crate['name']}\n\n{mit[mit.index('Permission') :]}"]
    sys.exit(f"error: {crate['name']} comes with no text for its licence, {crate['license']}")


def notices(target: str) -> str:
    """Each distinct text once, under the crates that it covers."""
    covered: dict[str, set[str]] = {}
    for crate in crates(target):
        for text in texts(crate):
            covered.setdefault(text.strip("\n"), set()).add(f"{crate['name']} {crate['version']} ({crate['license']})")
    sections = ["\n".join(["", "=" * 80, *sorted(names), "-" * 80, text, ""]) for text, names in covered.items()]
    return PREFACE + "".join(sections)
