"""Runs the manual's examples, follows its links, and looks in it for every command and flag.

Usage: check_manual.py STREW [--pictures]. The flag only follows the tutorial and the guides, and saves their pictures.
A block that cannot run here says why in a comment that begins `# Not run in CI:`.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import tomllib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import golden
import lessons

PAGES = [golden.ROOT / "README.md", *sorted(golden.ROOT.glob("docs/**/*.md"))]
LESSONS = [golden.ROOT / "docs/tutorial.md", *sorted(golden.ROOT.glob("docs/guides/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
CALLS_STREW = re.compile(r"""(^|[;&|"'(=])\s*(\$ )?strew [a-z-]""", re.MULTILINE)
EXCUSE = re.compile(r"# Not run in CI: \w")
# An example may expect exit 1, by following a command with `||`. Nothing excuses a worse one.
SHELL = 'set -euo pipefail; strew() { "$STREW" "$@" || { [ $? = 1 ] || exit 2; return 1; }; }\n'
STAND_INS = {".glb": "fixtures/levels/hamlet.glb", ".png": "fixtures/levels/meadow.png"}
MADE_STAND_INS = {".r16": bytes(2 * 128 * 128), ".usd": b'#usda 1.0\ndef Cube "Yard" {\n}\n'}


def read(page: Path) -> str:
    return page.read_text(encoding="utf-8")


def as_commands(example: str, project: Path) -> str:
    """A script that has strew read a TOML example, with whatever the example leaves out supplied from the demo."""
    # Only Godot can export a scene, so a model stands in for it.
    example = example.replace('.tscn"', '.glb"')
    tables = tomllib.loads(example)
    if all(re.fullmatch(r".+-[0-9a-f]{16}", key) for key in tables):
        (project / "example.toml").write_text(example, encoding="utf-8")
        return "strew build --set edits=example.toml --format csv || true"
    if "assets" in tables:
        example = f"[family.example]\nrest = 'fallen'\n{example}"
    if "level" not in tables:
        example = f"level.files = ['{STAND_INS['.glb']}']\n{example}"
    own_layers = {layer.get("name") for layer in tables.get("layer", [])}
    for layer in sorted(set(re.findall(r'"layer:(.+?)"', example)) - own_layers):
        earlier = f'[[layer]]\nname = "{layer}"\nfamily = "rock"\non = "Terrain"\ncount = 1\n'
        example = example.replace("[[layer]]", f"{earlier}[[layer]]", 1)
    demo_families = tomllib.loads(read(project / "pipeline.toml"))["family"]
    for family in sorted(set(re.findall(r'\b(?:family|posts) = "(.+?)"', example)) - tables.get("family", {}).keys()):
        like = demo_families.get(family, demo_families["rock"])
        example += f"\n[family.{family}]\nassets = {like['assets']}\nrest = '{like['rest']}'\n"
    level = tables.get("level", {})
    for name in [*level.get("files", []), *(heightmap["file"] for heightmap in level.get("heightmap", []))]:
        if not (file := project / name).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(MADE_STAND_INS.get(file.suffix) or (project / STAND_INS[file.suffix]).read_bytes())
    (project / "example.toml").write_text(example, encoding="utf-8")
    return "strew level example.toml"


def failure(strew: Path, demo: Path, language: str, example: str) -> str:
    """What went wrong with an example in a fresh copy of the demo, or nothing. It may write the demo itself."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        if not example.startswith("strew init --demo"):
            shutil.copytree(demo, project, dirs_exist_ok=True)
        if language == "toml":
            example = as_commands(example, project)
        elif language == "console":
            example = "\n".join(re.findall(r"^\$ (.*)", example, re.MULTILINE))
        # `timeout` ends the example's own processes too.
        command, environment = ["timeout", "120", "bash", "-c", SHELL + example], os.environ | {"STREW": str(strew)}
        result = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)
    return f"exited {result.returncode}\n{result.stdout}{result.stderr}" if result.returncode else ""


def failed_examples(strew: Path, demo: Path, page: Path) -> Iterator[str]:
    for block in BLOCK.finditer(text := read(page)):
        language, example, line = block[1], textwrap.dedent(block[2]), text.count("\n", 0, block.start()) + 1
        if language == "toml" or (language in {"sh", "bash", "shell", "console"} and CALLS_STREW.search(example)):
            place, is_excused = f"{page.relative_to(golden.ROOT)}:{line}", EXCUSE.search(example)
            print(f"{'not run' if is_excused else language:8}{place}", flush=True)
            if not is_excused and (fault := failure(strew, demo, language, example)):
                yield f"{place}: the example {fault}"


def failed_lesson(strew: Path, page: Path, saves_pictures: bool) -> Iterator[str]:
    place = page.relative_to(golden.ROOT)
    print(f"{'lesson':8}{place}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        try:
            lessons.follow(strew, read(page), Path(folder))
            for link in re.findall(r"!\[.*?\]\((.+?)\)", read(page)):
                if (picture := lessons.picture(Path(link).name, Path(folder))) is None:
                    print(f"{'not run':8}{place}: {link}", flush=True)
                elif saves_pictures:
                    (page.parent / link).write_bytes(picture)
        except lessons.LessonError as fault:
            yield f"{place}: {fault}"


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", read(page)))
    for link in re.findall(r"\]\((?!\w+:)([^) ]+)", prose):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page.relative_to(golden.ROOT)}: `{link}` leads nowhere"


def undocumented(strew: Path, words: list[str]) -> Iterator[str]:
    """A flag counts only on a page that names its command."""
    usage, name = subprocess.check_output([strew, *words, "-h"], text=True), " ".join(["strew", *words])
    family = " ".join(["strew", *words[:1]])
    manual = "\n".join(text for text in map(read, PAGES) if family in text)
    if not re.search(rf"{name}\b", manual):
        yield f"`{name}` is not in the manual"
    for flag in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", usage, re.MULTILINE):
        if not re.search(rf"{flag}(?![\w-])", manual):
            yield f"`{flag}` is on no page that names `{family}`"
    listed = usage.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for command in re.findall(r"^  (?!help )(\w\S*)", listed, re.MULTILINE):
        yield from undocumented(strew, [*words, command])


def failed_reference(strew: Path) -> Iterator[str]:
    yield from undocumented(strew, [])
    with tempfile.TemporaryDirectory() as folder:
        demo = Path(folder)
        golden.run(strew, ["init", "--demo"], demo)
        # Only the cache is kept, to save each example the time of a first build.
        golden.run(strew, ["build"], demo)
        shutil.rmtree(demo / "out")
        for page in PAGES:
            yield from broken_links(page)
            if page not in LESSONS:
                yield from failed_examples(strew, demo, page)


def main() -> None:
    strew, saves_pictures = Path(sys.argv[1]).resolve(), sys.argv[2:] == ["--pictures"]
    faults = [fault for page in LESSONS for fault in failed_lesson(strew, page, saves_pictures)]
    if not saves_pictures:
        faults += failed_reference(strew)
    if faults:
        sys.exit("\n".join(f"error: {fault}" for fault in faults))


if __name__ == "__main__":
    main()
