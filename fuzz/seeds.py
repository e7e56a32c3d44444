"""Fills corpus/ with a start for each fuzz target, and writes the dictionary of the pipeline's words.

Usage: python3 fuzz/seeds.py PATH_TO_STREW
"""

import base64
import hashlib
import io
import json
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FUZZ = Path(__file__).resolve().parent
ROOT = FUZZ.parent
# An artifact's version and checksum, which the target puts back.
SEAL = 24
LARGEST = 16_000

CORNERS = struct.pack("<12f", 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0)
FACES = struct.pack("<12H", 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3)
TURNS = struct.pack("<16h", *[0, 0, 0, 32767] * 2, *[0, 19660, 0, 26214] * 2)

OBJ = b"""mtllib model.mtl\no Ground\nv 0 0 0\nv 0 0 1\nv 1 0 1 1 0 0\nv 1 1 0\nvt 0 1\nvn 0 1 0\nusemtl grass
f 1/1/1 2/1/1 3/1/1 4/1/1\ng Rock_LOD1\nf -1 -2 -4\no Fence\nl 1 2 3 1\nl 3 4
\x0cnewmtl grass\nKd 0 1 0\nd 0.5\nmap_Kd -s 2 2 1 maps\\grass.png\n"""

USD = b"""#usda 1.0\n(\nupAxis = "Z"\nsubLayers = [@part.usda@]\n)\ndef PointInstancer "Many" {
rel prototypes = [</Many/Tile>, </Ball>]\nint[] protoIndices = [0, 1]\npoint3f[] positions = [(0, 0, 0), (1, 2, 3)]
def "Tile" (references = @part.usda@</Floor>\ninstanceable = true) {\nfloat3 xformOp:rotateXYZ = (1, 2, 3)
token[] xformOpOrder = ["xformOp:rotateXYZ"]\n}\n}\ndef Capsule "Ball" {\ndouble radius = 2\n}
def NurbsCurves "Path" {\nint[] curveVertexCounts = [2]\nint[] order = [2]\ndouble[] knots = [0, 0, 1, 1]
point3f[] points = [(0, 0, 0), (1, 0, 0)]\n}
\x0c#usda 1.0\ndef Xform "Floor" {\ndef Mesh "Boards" {\nint[] faceVertexCounts = [4]
int[] faceVertexIndices = [0, 1, 2, 3]\npoint3f[] points = [(0, 0, 0), (0, 0, 1), (0.2, 0, 0.2), (1, 0, 0)]
texCoord2f[] primvars:st = [(0, 1)] (interpolation = "vertex")\n}\n}\n"""

SCENE_SETTINGS = b"""unit = "cm"\nup = "z"\non = ["Floor*"]\nheadroom = 2\n[nodes]\nlevel = ["Wall"]\nfallen = ["Can*"]
[audit]\nfloating = 0.01\n[[level.heightmap]]\nfile = "h.png"\nheight_range = [0, 9]\ncell_size = 1\n"""


def glb(document: dict[str, Any], binary: bytes) -> bytes:
    text = json.dumps({**document, "buffers": [{"byteLength": len(binary)}]}, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def accessor(view: int, component: int, count: int, kind: str, **more: object) -> dict[str, Any]:
    return {"bufferView": view, "componentType": component, "count": count, "type": kind, **more}


def scenes() -> Iterator[bytes]:
    """Small files that between them have each feature that strew reads."""
    instances = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "ROTATION": 2}}}
    sparse = {"count": 1, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 0}}
    attributes = {"POSITION": 0, "NORMAL": 3, "TANGENT": 2, "TEXCOORD_0": 4, "COLOR_0": 2}
    document: dict[str, Any] = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 4]}],
        "nodes": [
            {"name": "Ground", "mesh": 0, "scale": [9, 1, 9], "extensions": {"MSFT_lod": {"ids": [5]}}},
            {"name": "Table", "children": [2], "translation": [1, 2, 3], "rotation": [0, 0.6, 0, 0.8]},
            {"name": "Can", "mesh": 0, "children": [3], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 1, 1, 1]},
            {"name": "Can.001", "mesh": 0},
            {"name": "Cans", "mesh": 0, "extensions": instances},
            {"name": "Fence", "mesh": 1},
        ],
        "meshes": [
            {"primitives": [{"attributes": attributes, "indices": 1, "material": 0}]},
            {"primitives": [{"attributes": {"POSITION": 3}, "mode": mode} for mode in (1, 2, 5)]},
        ],
        "accessors": [
            accessor(0, 5126, 4, "VEC3"),
            accessor(1, 5123, 12, "SCALAR"),
            accessor(2, 5122, 4, "VEC4", normalized=True),
            accessor(0, 5126, 4, "VEC3", sparse=sparse),
            accessor(0, 5126, 4, "VEC2", byteOffset=4),
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 24},
            {"buffer": 0, "byteOffset": 72, "byteLength": 32},
        ],
        "materials": [{"name": "Tin", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"wrapS": 33071}],
        "images": [{"uri": "data:image/png;base64,iVBORw0KGgo="}, {"uri": "maps/tin%20can.png"}],
    }
    binary = CORNERS + FACES + TURNS
    yield glb(document, binary)
    yield glb({**document, "scenes": [{"nodes": [0, 1, 5]}], "nodes": [{}, *document["nodes"][1:]]}, binary)
    uri = "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
    text = json.dumps({**document, "buffers": [{"byteLength": len(binary), "uri": uri}]})
    yield from (text.encode(encoding) for encoding in ("utf-8", "utf-16"))

    # The indices as a meshopt sequence: a header, the zigzagged step to each, and four spare bytes.
    indices = struct.unpack("<12H", FACES)
    steps = [new - old for old, new in zip((0, *indices), indices)]
    packed = bytes([0xD1, *((step << 1 ^ step >> 31) << 1 for step in steps), 0, 0, 0, 0])
    meshopt = {"buffer": 0, "byteOffset": 104, "byteLength": 17, "byteStride": 2, "count": 12, "mode": "INDICES"}
    document["bufferViews"][1]["extensions"] = {"EXT_meshopt_compression": meshopt}
    yield glb(document, binary + packed + bytes(3))


def draco() -> bytes:
    stream = (ROOT / "crates/formats/tests/ridges.drc").read_bytes()
    attributes = {"POSITION": 0, "TEXCOORD_0": 1}
    extensions = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": attributes}}
    claims = [(5126, 625, "VEC3"), (5126, 625, "VEC2"), (5123, 3456, "SCALAR")]
    document = {
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 2, "extensions": extensions}]}],
        "accessors": [{"componentType": code, "count": count, "type": kind} for code, count, kind in claims],
        "bufferViews": [{"buffer": 0, "byteLength": len(stream)}],
    }
    return glb(document, stream + bytes(-len(stream) % 4))


def heightmaps() -> Iterator[bytes]:
    for kind, form in enumerate("HfBH"):
        for side, tiles in (3, 4), (17, 1):
            ramp = [at % side + at // side for at in range(side * side)]
            samples = [value / 64 for value in ramp] if form == "f" else ramp
            yield bytes([kind, 0, 0, 0, 0, tiles - 1, 0, 2, 0]) + struct.pack(f"<{side * side}{form}", *samples) * tiles


def images() -> Iterator[bytes]:
    """GeoTIFFs of 16 x 16 floats in one strip or one tile, and a TGA. The first byte chooses the settings."""
    heights = struct.pack("<256f", *(at % 16 + at // 16 for at in range(256)))
    keys = (1, 1, 0, 3, 1024, 0, 1, 1, 3072, 0, 1, 32633, 4099, 0, 1, 9001)
    scale = b'<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>\0'
    long_values = [
        (33550, 12, 3, struct.pack("<3d", 2, 2, 0)),
        (33922, 12, 6, struct.pack("<6d", 0, 0, 0, 500_000, 6_000_000, 0)),
        (34735, 3, 16, struct.pack("<16H", *keys)),
        (42112, 2, len(scale), scale),
        (42113, 2, 6, b"-9999\0"),
    ]
    for layout in {273: 8, 278: 16, 279: 1024}, {322: 16, 323: 16, 324: 8, 325: 1024}:
        numbers = {256: 16, 257: 16, 258: 32, 259: 1, 262: 1, 277: 1, 339: 3, **layout}
        entries, body = [(tag, 4 if tag in layout else 3, 1, numbers[tag]) for tag in sorted(numbers)], heights
        for tag, kind, count, value in long_values:
            entries.append((tag, kind, count, 8 + len(body)))
            body += value
        directory = struct.pack("<H", len(entries)) + b"".join(struct.pack("<HHII", *entry) for entry in entries)
        yield b"\0II*\0" + struct.pack("<I", 8 + len(body)) + body + directory + bytes(4)
    yield b"\3" + bytes([0, 0, 3, *[0] * 9, 4, 0, 4, 0, 8, 0, *range(16)])


def binary_usd() -> Iterator[bytes]:
    layer, package = (ROOT / "crates/formats/tests/yard.usdc").read_bytes(), io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("yard.usdc", layer)
    yield from (layer, package.getvalue())


def godot() -> Iterator[bytes]:
    settings = b'importer="scene"\nnodes/root_scale=2.0\nnodes/apply_root_scale=false\noffset_mesh=Vector3(0, 1, 0)\n'
    document = json.loads(list(scenes())[2])
    document["extensionsUsed"] = ["GODOT_single_root"]
    document["extras"] = {"sources": {"res://a.tscn": ""}, "root": [1, 0, 0, 0, 0] * 3 + [1], "is_mesh": False}
    yield settings + b"\x0c" + json.dumps(document).encode()
    yield b'importer="wavefront_obj"\nscale_mesh=Vector3(1, 2, 1e30)\nimport_script/path=""\n'


def examples(pages: str) -> list[bytes]:
    texts = (page.read_bytes() for page in sorted(ROOT.glob(pages)))
    return [block for text in texts for block in re.findall(rb"```toml\n(.*?)```", text, re.DOTALL)]


def pipelines() -> Iterator[bytes]:
    head, *layers = (ROOT / "pipeline.toml").read_bytes().split(b"[[layer]]")
    head = re.sub(rb"#.*|\n(?=\n)", b"", head)
    yield from (head + b"[[layer]]" + layer for layer in layers)
    small = b"level.files = 'a.glb'\n[[layer]]\nfamily = 'rock'\non = 'Ground'\ncount = 3\n"
    family = b"\x0c[family.rock]\nassets = 'rocks/*.glb'\nrest = 'fallen'\n"
    overrides = b"\x0clayer.rock.density=2\nfamily.rock.size=[1, 2]\nlayer.0.on.0='Path'"
    for example in [b"", *examples("docs/**/*.md")]:
        yield b"include = 'rock.toml'\n" + small + example + family + overrides
        yield example


def built(strew: str) -> Iterator[tuple[str, bytes]]:
    """A table and artifacts from the demo's smallest layer."""
    with tempfile.TemporaryDirectory() as scratch:
        build = [strew, "build", str(ROOT / "pipeline.toml"), "--layer", "lamps", "--cache", f"{scratch}/cache"]
        subprocess.run([*build, "--format", "csv", "--out", f"{scratch}/out"], check=True, capture_output=True)
        table = Path(scratch, "out/placements.csv").read_text()
        yield "tables", table.encode()
        yield "tables", ("Props\r\n" + table.replace(",", ";").replace(".", ",")).encode("utf-16")
        for stage in "import", "topup", "audit":
            subprocess.run(
                [*build, "--until", stage, "--bundle", f"{scratch}/{stage}"], check=True, capture_output=True
            )
        for path in sorted(Path(scratch).glob("*/**/*.bin")) + sorted(Path(scratch).glob("audit/*.job")):
            # Which type a file holds is not recorded, so each is offered as all of them.
            yield from (("artifacts", bytes([kind]) + path.read_bytes()[SEAL:]) for kind in range(1, 10))


def seeds(strew: str) -> Iterator[tuple[str, bytes]]:
    yield from ((target, scene) for scene in scenes() for target in ("gltf", "reseat"))
    yield from (("gltf", path.read_bytes()) for path in sorted(ROOT.glob("fixtures/props/litter/*.glb")))
    yield from (("heightmap", heightmap) for heightmap in heightmaps())
    yield from (("pipeline", pipeline) for pipeline in pipelines())
    yield from (("edits", edits) for edits in examples("docs/edits.md"))
    yield "edits", b"\xef\xbb\xbf'a b-1'.at = [1, 2]\r\n[a-2] # moved\r\nscale = 2\r\n"
    yield "gltf", draco()
    yield from (("images", image) for image in images())
    yield from (("usd_binary", layer) for layer in binary_usd())
    yield from (("godot", files) for files in godot())
    yield "scene_settings", SCENE_SETTINGS
    yield "obj", OBJ
    yield "usd", USD
    yield "heightmap", b"\4\0\0\0\0\0\0\0\1ncols 2\nnrows 2\ncellsize 1\nNODATA_value -1\n1 2\n3 -1\n"
    yield "tables", b'id,check\n"\'=Can, ""a""",floating\nRocks[3],buried\n'
    yield "artifacts", bytes(64)
    yield from built(strew)


def main() -> None:
    for target, seed in seeds(sys.argv[1]):
        if len(seed) <= LARGEST:
            path = FUZZ / "corpus" / target / hashlib.sha1(seed).hexdigest()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(seed)
    words = set(re.findall(r'"([a-z][a-z_-]*)"', (ROOT / "docs/pipeline.schema.json").read_text()))
    words |= {"inf", "nan", "1e308", "-0.0", "[[layer.mix]]", "layer:", "line:", "ground:edge", "{x}", "'''", "pin"}
    (FUZZ / "corpus/toml.dict").write_text("".join(f'"{word}"\n' for word in sorted(words)))


if __name__ == "__main__":
    main()
