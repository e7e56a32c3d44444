"""Follows the tutorial or a guide from top to bottom, as a reader does, in one copy of the demo.

- A `toml` block's first line says which file to save it as, add it to, or replace a line in.
- Each line of an `sh` block must exit 0, or as its fence says: `sh exit=1`. It may print no warning.
- A `text` block quotes what the `sh` block before it printed. `…` stands for anything within a line, or for whole lines.
- The picture `NAME.png` is the one that the page renders, and `NAME-2.png` is the second close-up in its `NAME.html`.
"""

import base64
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)(?: exit=(\d))?\n(.*?)^```", re.DOTALL | re.MULTILINE)
# Keeps each of the manual's pictures to about 100 kB.
PICTURE_FLAGS = ["--size", "800x400", "--palette"]
TIMEOUT_SECONDS = 120


class LessonError(Exception):
    """The page says something that is not so."""


def save(block: str, project: Path) -> None:
    instruction, _, body = block.partition("\n")
    if found := re.fullmatch(r"# Save as (\S+)", instruction):
        text = block
    elif found := re.fullmatch(r"# Add to the end of (\S+)", instruction):
        text = (project / found[1]).read_text(encoding="utf-8") + block
    elif found := re.fullmatch(r"# In (\S+), replace the line that begins `(\w+)`", instruction):
        old = (project / found[1]).read_text(encoding="utf-8")
        text, replaced = re.subn(rf"(?m)^{found[2]}\b.*\n", lambda _: body, old)
        if replaced != 1:
            raise LessonError(f"{replaced} lines of {found[1]} begin `{found[2]}`")
    else:
        raise LessonError("the block does not say which file it belongs in")
    (project / found[1]).write_text(text, encoding="utf-8")


def run(strew: Path, command: str, exit_code: int, project: Path) -> str:
    program, *arguments = shlex.split(command, comments=True)
    if program != "strew":
        raise LessonError(f"`{command}` is not a strew command, so it may not work in every shell")
    if arguments[0] == "render":
        arguments += PICTURE_FLAGS
    result = subprocess.run(
        [strew, *arguments], cwd=project, capture_output=True, encoding="utf-8", timeout=TIMEOUT_SECONDS, check=False
    )
    if result.returncode != exit_code or "warning:" in result.stderr:
        said = result.stdout + result.stderr
        raise LessonError(
            f"`{command}` should exit {exit_code} with no warning, and exited {result.returncode}\n{said}"
        )
    return result.stdout


def require_quoted(quote: str, printed: str) -> None:
    """The quoted lines must be printed in their order. The widths of columns do not matter."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for wanted in (" ".join(line.split()) for line in quote.splitlines() if line not in {"", "…"}):
        pattern = ".*".join(map(re.escape, wanted.split("…")))
        if not any(re.fullmatch(pattern, line) for line in lines):
            raise LessonError(f"strew did not print `{wanted}`, but\n{printed}")


def follow(strew: Path, page: str, project: Path) -> None:
    if "strew init --demo\n" not in page:
        if "`strew init --demo`" not in page:
            raise LessonError("the page does not say how to get the demo's files")
        run(strew, "strew init --demo", 0, project)
    printed = ""
    for language, exit_code, block in BLOCK.findall(page):
        if language == "toml":
            save(block, project)
        elif language == "sh":
            printed = "".join(run(strew, line, int(exit_code or 0), project) for line in block.splitlines())
        else:
            require_quoted(block, printed)


def draw_in_godot(project: Path) -> None:
    """Opens the tutorial's result as its last step says, and has Godot write `godot.jpg`."""
    (project / "project.godot").write_text("config_version=5\n", encoding="utf-8")
    shutil.copy(Path(__file__).with_name("tutorial_scene.gd"), project)
    godot = os.environ["GODOT"]
    rendered = ["xvfb-run", "-a", godot, "--rendering-method", "gl_compatibility", "--audio-driver", "Dummy"]
    # Keeps the editor's settings apart from the user's.
    environment = os.environ | {f"XDG_{kind}_HOME": str(project / ".home") for kind in ("CONFIG", "DATA", "CACHE")}
    for command in ([godot, "--headless", "--import"], [*rendered, "--script", "tutorial_scene.gd"]):
        limited = ["timeout", str(TIMEOUT_SECONDS), *command]
        result = subprocess.run(limited, cwd=project, env=environment, capture_output=True, text=True, check=False)
        if result.returncode or "ERROR" in result.stderr:
            raise LessonError(f"Godot exited {result.returncode}\n{result.stdout}{result.stderr}")


def picture(name: str, project: Path) -> bytes | None:
    """One of a page's pictures, once the page has been followed. Godot's needs `GODOT` to name the program."""
    if name == "godot.jpg":
        if "GODOT" not in os.environ:
            return None
        draw_in_godot(project)
    if (project / name).exists():
        return (project / name).read_bytes()
    if (found := re.fullmatch(r"(\w+)-(\d+)\.png", name)) and (report := project / f"{found[1]}.html").exists():
        close_ups = re.findall(r"<img [^>]*base64,([\w+/=]+)", report.read_text(encoding="utf-8"))
        if int(found[2]) <= len(close_ups):
            return base64.b64decode(close_ups[int(found[2]) - 1])
    raise LessonError(f"no command on the page draws {name}")
