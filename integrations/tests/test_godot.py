"""Godot itself loads the scenes, wakes their props, exports levels and runs the plug-in."""

import json
import shutil
import unittest
from functools import cache
from pathlib import Path

import builds
import numpy as np
from godot_project import HARMLESS, RENDERED, Glb, Project

FORMATS = {"godot": "props.tscn", "godot-multimesh": "props-multimesh.tscn"}
IMPORT = '[remap]\nimporter="{importer}"\n[params]\n{params}\n'
# A cube of side 1 on its corner at the origin.
CUBE = "".join(f"v {x} {y} {z}\n" for x in (0, 1) for y in (0, 1) for z in (0, 1))
CUBE += "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"
# The box that it draws is 0.2 x 0.4 x 0.6 m, and mirrored. The ball shows only from afar.
WRAPPED = """[gd_scene format=3]
[ext_resource type="Mesh" path="res://models/cube.obj" id="1"]
[sub_resource type="SphereMesh" id="ball"]
[sub_resource type="BoxShape3D" id="shape"]
size = Vector3(0.4, 0.8, 1.2)
[node name="Wrapped" type="StaticBody3D"]
transform = Transform3D(0, 0, 0.5, 0, 0.5, 0, -0.5, 0, 0, 1, 2, 3)
[node name="Near" type="MeshInstance3D" parent="."]
transform = Transform3D(-0.4, 0, 0, 0, 0.8, 0, 0, 0, 1.2, 0.2, -0.4, -0.6)
visibility_range_end = 25.0
mesh = ExtResource("1")
[node name="Far" type="MeshInstance3D" parent="."]
visibility_range_begin = 25.0
mesh = SubResource("ball")
[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("shape")
"""
YARD = """[gd_scene format=3]
[node name="Yard" type="Node3D"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 0)
[node name="Floor" type="CSGBox3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, -0.5, 0)
size = Vector3({side}, 1, {side})
[node name="Wall" type="CSGBox3D" parent="."]
size = Vector3(3, 4, 16)
"""
BOX = '[sub_resource type="BoxMesh" id="box"]\n'
MESH = 'type="MeshInstance3D" parent="{}"]\nmesh = SubResource("box")\n'
ROOT = '[node name="Root" type="Node3D"]\n'
# Scenes with a box that does not follow the root, and what a refusal says of each.
DETACHED = {
    "middle": (
        ROOT + '[node name="Group" type="Node" parent="."]\n[node name="Box" ' + MESH.format("Group"),
        "Root/Group is not a Node3D.*Change its type",
    ),
    "top": (ROOT + '[node name="Box" ' + MESH.format(".") + "top_level = true\n", "Root/Box has Top Level on.*off"),
    "root": ('[node name="Root" type="Node"]\n[node name="Box" ' + MESH.format("."), "Root is not a Node3D"),
}
# For each layer: its asset, the longest side that Godot gives that, its settings and whether it then collides.
AWKWARD = {
    "applied": ("models/applied.glb", 0.25, "collision = 'hull'", True),
    "unapplied": ("models/unapplied.glb", 0.5, "collision = 'mesh'\nshadows = false", True),
    "single": ("models/single.glb", 0.75, "draw_distance = 50", False),
    "rooted": ("models/rooted.glb", 0.4, "collision = 'hull'", True),
    "scaled": ("models/scaled.obj", 0.3, "collision = 'hull'\ncell_size = 10", True),
    "wrapped": ("scenes/wrapped.tscn", 0.6, "collision = 'asset'\ndraw_distance = 90", True),
    "mapped": ("models/cube.obj", 0.6, "collision = 'none'", False),
}


def cube_glb(project: Project) -> Glb:
    """The cube, as the first and only node of a glTF file."""
    project.write(
        "cube.toml",
        "level.files = 'models/cube.obj'\nfamily.a = { assets = 'models/cube.obj', rest = 'planted', scale = 0.1 }\n[[layer]]\nfamily = 'a'\non = '*'\ncount = 1",
    )
    assert project.strew("build", "cube.toml", "--out", ".cube")["ok"]
    cube = Glb(project.folder / ".cube/props.glb")
    cube.json |= {"nodes": [{"name": "Cube", "mesh": 0}], "scenes": [{"nodes": [0]}]}
    return cube


@cache
def imported() -> Path:
    """A project that Godot has imported, with the demo's models and some awkward ones."""
    project = Project()
    project.write("models/cube.obj", CUBE)
    project.write("models/scaled.obj", CUBE)
    params = "scale_mesh=Vector3(0.3, 0.3, 0.3)\noffset_mesh=Vector3(1, 2, 0)"
    project.write("models/scaled.obj.import", IMPORT.format(importer="wavefront_obj", params=params))
    cube = cube_glb(project)
    single = {"extensionsUsed": ["GODOT_single_root"]}
    root = {"name": "Root", "translation": [1, 2, 0], "rotation": [0.5, 0.5, 0.5, 0.5]}
    for name, scale, is_applied, contents in [
        ("applied", 0.25, "true", {"nodes": [root | {"mesh": 0}]}),
        ("unapplied", 0.5, "false", {"nodes": [root | {"mesh": 0}]}),
        ("single", 0.25, "true", single | {"nodes": [root | {"scale": [3] * 3, "children": [1]}, {"mesh": 0}]}),
        ("rooted", 0.25, "true", single | {"nodes": [root | {"scale": [0.4] * 3, "mesh": 0}]}),
    ]:
        cube.json |= contents
        project.write(f"models/{name}.glb", cube.to_bytes())
        params = f"nodes/root_scale={scale}\nnodes/apply_root_scale={is_applied}"
        project.write(f"models/{name}.glb.import", IMPORT.format(importer="scene", params=params))
    project.write("scenes/wrapped.tscn", WRAPPED)
    project.write("yard.tscn", YARD.format(side=16))
    project.write("field.tscn", YARD.format(side=100))
    project.godot("--import")
    return project.folder


def fresh() -> Project:
    project = Project()
    shutil.copytree(imported(), project.folder, dirs_exist_ok=True)
    return project


def write_scene(project: Project, name: str, nodes: str) -> None:
    project.write(f"{name}.tscn", f"[gd_scene format=3]\n{BOX}{nodes}")


def build(project: Project, levels: list[str], props: list[str], settings: str = "", exits: int = 0) -> str:
    """Builds scenes with the plug-in, each prop in a layer of its own."""
    text = f"level.files = {[f'{name}.tscn' for name in levels]}\noutput.formats = {[*FORMATS, 'csv']}\n"
    for name in props:
        text += f"[family.{name}]\nassets = '{name}.tscn'\nrest = 'placed'\n"
        text += f"[[layer]]\nfamily = '{name}'\non = 'Floor'\ncount = 5\n{settings}\n"
    project.write("pipeline.toml", text)
    return project.godot("--script", "addons/strew/build.gd", "--", "pipeline.toml", exits=exits)


class Props(unittest.TestCase):
    def test_a_mesh_that_does_not_follow_its_root_is_refused_in_a_prop_but_not_in_a_level(self) -> None:
        project = fresh()
        for name, (nodes, _) in DETACHED.items():
            write_scene(project, name, nodes)
        write_scene(
            project, "sound", ROOT + '[node type="Timer" name="T" parent="."]\n[node name="B" ' + MESH.format(".")
        )
        said = build(project, ["field"], ["sound", *DETACHED], exits=2)
        for name, (_, refusal) in DETACHED.items():
            self.assertRegex(said, f"res://{name}.tscn as a prop: its node {refusal}")
        self.assertNotIn("sound.tscn", said)
        self.assertFalse(project.strew("build")["ok"])
        self.assertFalse((project.folder / "out/props.tscn").exists())
        self.assertIn("Clean: 5 props", build(project, ["field", *DETACHED], ["sound"]))

    def test_all_that_a_prop_draws_collides(self) -> None:
        project = fresh()
        # Each has a cube of side 1 on its origin. The first has a hole through it, which a hull closes.
        hole = '[node name="Hole" type="CSGBox3D" parent="."]\noperation = 2\nsize = Vector3(0.2, 2, 0.2)\n'
        write_scene(project, "carved", '[node name="Root" type="CSGBox3D"]\nuse_collision = true\n' + hole)
        write_scene(project, "plain", '[node name="Root" type="CSGBox3D"]\n')
        write_scene(
            project, "joined", '[node name="R" type="CSGCombiner3D"]\n[node name="B" type="CSGBox3D" parent="."]'
        )
        write_scene(project, "grouped", ROOT + '[node name="Box" ' + MESH.format("."))
        many = '[sub_resource type="MultiMesh" id="many"]\ntransform_format = 1\ninstance_count = 1\n'
        many += 'mesh = SubResource("box")\nbuffer = PackedFloat32Array(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0)\n'
        write_scene(
            project, "many", many + '[node name="R" type="MultiMeshInstance3D"]\nmultimesh = SubResource("many")'
        )
        tiles = '[sub_resource type="MeshLibrary" id="tiles"]\nitem/0/name = "box"\nitem/0/mesh = SubResource("box")\n'
        tiles += '[node name="Root" type="GridMap"]\nmesh_library = SubResource("tiles")\n'
        tiles += "".join(f"cell_center_{axis} = false\n" for axis in "xyz")
        write_scene(project, "tiles", tiles + 'data = {"cells": PackedInt32Array(0, 0, 0)}\n')
        for collision, names, middle, rim in [
            ("hull", ["carved", "plain", "joined", "many", "tiles", "grouped"], True, True),
            ("asset", ["carved"], False, True),
            ("none", ["carved"], False, False),
        ]:
            build(project, ["field"], names, f"collision = '{collision}'")
            rows = builds.rows(project.folder / "out")
            for scene in FORMATS.values():
                is_multimesh = "multimesh" in scene
                if is_multimesh and "grouped" in names:
                    # The scene may have changed since the build.
                    write_scene(project, "grouped", DETACHED["middle"][0])
                points = [row[axis] for row in rows for axis in "xyz"]
                said = project.godot(
                    "--script", "addons/driver/collide.gd", "--", f"out/{scene}", *points, start=RENDERED
                )
                self.assertNotIn("ERROR", HARMLESS.sub("", said))
                seen = json.loads(said.split("RESULT ")[1].splitlines()[0])
                self.assertEqual(seen["hits"], [[middle, rim]] * 5 * len(names), (collision, scene))
                if is_multimesh:
                    self.assertEqual(seen["instances"]["carved"], 5)


class Scenes(unittest.TestCase):
    def loaded(self, project: Project, out: str, scene: str) -> list[dict]:
        """What Godot draws, each prop with its row of the CSV, once its bounds agree with those in strew's glTF."""
        props = project.script("inspect", f"res://{out}/{scene}", start=RENDERED)
        rows, found = (
            {row["id"]: row for row in builds.rows(project.folder / out)},
            np.array([prop["bounds"] for prop in props]),
        )
        for path in (project.folder / out).glob("props*.glb"):
            glb = Glb(path)
            for node, corners in glb.triangles().items():
                errors = np.abs(found - [*corners.min(axis=(0, 1)), *corners.max(axis=(0, 1))]).max(axis=1)
                row = rows.pop(glb.json["nodes"][node]["name"])
                self.assertLess(errors.min(), builds.MILLIMETRE, row)
                props[errors.argmin()] |= {"row": row, "error": errors.min()}
        self.assertEqual((rows, [prop for prop in props if "row" not in prop]), ({}, []))
        return props

    def test_the_demo_loads_in_both_formats_whole_and_split(self) -> None:
        project = fresh()
        shutil.copy(builds.ROOT / "pipeline.toml", project.folder)
        formats = [f"--format={name}" for name in (*FORMATS, "csv", "gltf")]
        for out, flags in [("out", []), ("split", ["--set", "output.split_size=32"])]:
            self.assertEqual(project.strew("build", "--out", out, *formats, *flags)["diagnostics"], [])
            for scene in FORMATS.values():
                props = self.loaded(project, out, scene)
            tinted = [prop for prop in props if prop["row"]["tint"]]
            self.assertTrue(tinted)
            for prop in tinted:
                np.testing.assert_allclose(
                    builds.linear("#" + prop["tint"]), builds.linear(prop["row"]["tint"]), atol=0.01
                )

    def test_props_land_as_godot_imports_them_and_are_ready_for_a_game(self) -> None:
        project, text = fresh(), "level.files = '../../field.tscn'\nfield.high.altitude = true\n"
        text += f"output.formats = {[*FORMATS, 'csv', 'gltf']}\n"
        text += "output.paths.godot.'../../models/cube.obj' = 'res://scenes/wrapped.tscn'\n"
        for name, (asset, _, settings, _) in AWKWARD.items():
            text += f"[family.{name}]\nassets = '../../{asset}'\nrest = 'fallen'\nbed_in = 0\n"
            text += f"[[layer]]\nfamily = '{name}'\non = 'Floor'\ncount = 40\n{settings}\n"
            text += "tint.colors = '#ff8000'\nattributes.high = 'high'\n"
        project.write("tools/props/pipeline.toml", text)
        said = project.godot("--script", "addons/strew/build.gd", "--", "tools/props/pipeline.toml")
        self.assertEqual(said.strip().splitlines()[2:], ["Clean: 280 props, 0 findings"])

        for scene in FORMATS.values():
            props = self.loaded(project, "tools/props/out", scene)
            for prop in props:
                name, (low, high) = prop["layer"], np.reshape(prop["bounds"], (2, 3))
                _, side, _, collides = AWKWARD[name]
                height = 0.2 if name in ("wrapped", "mapped") else side
                np.testing.assert_allclose([low[1], high[1]], [5, 5 + height], atol=builds.MILLIMETRE, err_msg=name)
                np.testing.assert_allclose(prop["centre"], (low + high) / 2, atol=builds.MILLIMETRE, err_msg=name)
                self.assertEqual((name, prop["collides"], prop["shadows"]), (name, collides, name != "unapplied"))
                self.assertAlmostEqual(prop.get("custom", 5), 5, places=2)
                # A cell is drawn until all of it is out of range.
                end, slack = prop["ranges"][-1][1], 25 * ("cell" in prop)
                distance = {"single": 50, "wrapped": 90}.get(name, 0)
                self.assertTrue(distance <= end <= distance + slack * bool(distance), prop)
                if name in ("wrapped", "mapped"):
                    self.assertEqual([prop["ranges"][0], prop["ranges"][1][0]], [[0, 25], 25])
        cells = {name: len({prop["cell"] for prop in props if prop["layer"] == name}) for name in AWKWARD}
        self.assertTrue(4 < cells["applied"] <= 16 < cells["scaled"], cells)

        project.write("models/cube.obj", CUBE.replace("v 1 1 1", "v 1 1 2"))
        stale = project.strew("build", "tools/props/pipeline.toml")
        self.assertEqual((stale["ok"], stale["diagnostics"][0]["code"]), (False, "needs-export"))
        project.godot("--import")
        self.assertEqual(list(project.folder.rglob("*.translation")), [])


class Physics(unittest.TestCase):
    def test_the_street_stays_put_under_jolt_unless_it_is_lifted(self) -> None:
        project = fresh()
        family = "family.litter = { assets = 'fixtures/props/litter/*.glb', rest = 'fallen', upright_share = 0.15 }"
        layer = "[[layer]]\nfamily = 'litter'\non = 'Footway*'\ncount = 500\nspacing = 0.3"
        project.write("pipeline.toml", f"level.files = 'fixtures/levels/hamlet.glb'\n{family}\n{layer}")
        self.assertTrue(project.strew("build", "--format", "godot")["ok"])
        woken, lifted = (project.script("wake", "res://fixtures/levels/hamlet.glb", lift) for lift in ("0", "0.05"))
        self.assertEqual(woken["props"], 500)
        self.assertLessEqual(woken["moved"], 5)
        self.assertGreater(lifted["moved"], 450)


def top_at(triangles: np.ndarray, x: float, z: float) -> float | None:
    """The height of the highest face that looks up."""
    spokes = triangles[..., [0, 2]] - [x, z]
    after, before = np.roll(spokes, -1, axis=1), np.roll(spokes, 1, axis=1)
    areas = after[..., 1] * before[..., 0] - after[..., 0] * before[..., 1]
    over = (areas > 0).all(axis=1)
    return max((areas * triangles[..., 1])[over].sum(axis=1) / areas[over].sum(axis=1), default=None)


class Levels(unittest.TestCase):
    def test_the_exported_level_is_where_godots_rays_meet_it(self) -> None:
        project = fresh()
        rays = project.script("make_level", start=RENDERED)
        # The level holds the props of a build that has not run here.
        text = (project.folder / "kinds.tscn").read_text()
        text = text.replace(
            "[ext_resource", '[ext_resource type="PackedScene" path="res://out/props.tscn" id="p"]\n[ext_resource', 1
        )
        project.write("kinds.tscn", text + '[node name="Props" parent="." instance=ExtResource("p")]\n')
        project.godot("--script", "addons/strew/export_level.gd", "--", "res://kinds.tscn", "level.glb")

        triangles = np.vstack(list(Glb(project.folder / "level.glb").triangles().values()))
        self.assertGreater(sum(height is not None for *_, height in rays), 700)
        for x, z, height in rays:
            self.assertAlmostEqual(top_at(triangles, x, z) or -99, height or -99, delta=0.002, msg=(x, z))
        listing = project.strew("level", "level.glb")
        names = {node["name"].split("/")[1] for node in listing["nodes"]}
        self.assertEqual(
            (names, listing["lines"]), ({"Tiles", "Stones", "Land", "Terrain", "Table", "Regions"}, ["Level/Lane"])
        )
        glb = Glb(project.folder / "level.glb")
        lane = next(glb.json["meshes"][node["mesh"]] for node in glb.json["nodes"] if node["name"] == "Lane")
        points = glb.values(lane["primitives"][0]["attributes"]["POSITION"]).tolist()
        self.assertEqual(points, [[-2, 1, -2], [2, 1, -2], [2, 1, 2], [-2, 1, -2]])
        self.assertIn("Level/Tiles/roof", str(listing["nodes"]))

    def test_a_scene_that_cannot_be_loaded_is_refused(self) -> None:
        said = fresh().godot("--script", "addons/strew/export_level.gd", "--", "res://absent.tscn", "a.glb", exits=2)
        self.assertIn("cannot load res://absent.tscn", said)

    def test_a_file_that_keeps_a_scene_from_loading_is_named(self) -> None:
        project = fresh()
        shutil.copy(project.folder / "models/applied.glb", project.folder / "new.glb")
        for file, why in [("gone.tscn", "is missing"), ("new.glb", "is not imported")]:
            resource = f'[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://{file}" id="1"]\n'
            for how in ('instance=ExtResource("1")', f'instance_placeholder="res://{file}"'):
                project.write("a.tscn", f'{resource}{ROOT}[node name="House" parent="." {how}]\n')
                said = project.godot("--script", "addons/strew/export_level.gd", "--", "a.tscn", "a.glb", exits=2)
                self.assertIn(f"res://{file} {why}", said)

    def test_a_placeholder_is_exported_as_its_scene(self) -> None:
        project = fresh()
        placeholder = '[node name="{}" parent="." instance_placeholder="res://{}.tscn"]\nposition = Vector3({})\n'
        write_scene(project, "room", ROOT + '[node name="Box" ' + MESH.format("."))
        write_scene(project, "house", ROOT + placeholder.format("Room", "room", "0, 3, 0"))
        porch = '[node name="Porch" ' + MESH.format("House")
        write_scene(project, "town", ROOT + placeholder.format("House", "house", "10, 0, 0") + porch)
        write_scene(project, "crate", ROOT + '[node name="Box" ' + MESH.format("."))
        copy = project.folder / ".godot/strew/town.tscn.glb"
        for export in (
            lambda: build(project, ["field", "town"], ["crate"]),
            lambda: project.godot("--editor", "--", "--export-town"),
        ):
            copy.unlink(missing_ok=True)
            export()
            glb = Glb(copy)
            found = {glb.json["nodes"][n]["name"]: c.min(axis=(0, 1)).tolist() for n, c in glb.triangles().items()}
            self.assertEqual(found, {"Box": [9.5, 2.5, -0.5], "Porch": [9.5, -0.5, -0.5]})
            self.assertLessEqual({"res://house.tscn", "res://room.tscn"}, set(glb.json["extras"]["sources"]))

        self.assertIn("Root/Room is a placeholder", build(project, ["field"], ["house"], exits=2))
        write_scene(project, "room", ROOT + placeholder.format("Town", "town", "0, 0, 0"))
        self.assertIn("makes res://town.tscn hold itself", build(project, ["field", "town"], ["crate"], exits=2))

    def test_a_first_pipeline_starts_from_the_exported_level(self) -> None:
        project = fresh()
        project.godot("--script", "addons/strew/export_level.gd", "--", "res://yard.tscn", "level.glb")
        self.assertEqual(Glb(project.folder / "level.glb").json["scene"], 0)
        self.assertTrue(project.strew("init", "level.glb", "fixtures/props/litter")["ok"])
        (project.folder / "level.glb").unlink()
        project.write("pipeline.toml", (project.folder / "pipeline.toml").read_text().replace("level.glb", "yard.tscn"))
        self.assertIn("Clean", project.godot("--script", "addons/strew/build.gd", "--", "pipeline.toml"))
        self.assertTrue((project.folder / "out/props.tscn").exists())
        text = (project.folder / "pipeline.toml").read_text()
        project.write("pipeline.toml", text.replace("[level]\n", "[level]\nignore = ['Nothing']\n"))
        said = project.godot("--script", "addons/strew/build.gd", "--", "pipeline.toml")
        self.assertIn("Passed, with warnings", said)


class PlugIn(unittest.TestCase):
    def test_the_open_scene_follows_edits(self) -> None:
        project = fresh()
        family = "family.box = { assets = 'models/applied.glb', rest = 'fallen' }"
        layer = "[[layer]]\nfamily = 'box'\non = 'Floor'\ncount = 60\n[output]\nformats = ['godot']"
        project.write("yard.toml", f"level.files = 'yard.tscn'\n{family}\n{layer}")
        seen = project.result("--editor", "--", "--drive", start=RENDERED)

        self.assertIn("Editor Settings", seen["no program"]["rows"][0])
        self.assertRegex((project.folder / "first.toml").read_text(), r'(?s)"yard.tscn".*wrapped.tscn.*\["godot"')
        self.assertRegex(seen["first pipeline"]["status"], "^Clean")
        counts = {"watch": 60, "moved wall": 60, "fewer": 25, "mistake": 25, "multimesh": 30, "more": 40}
        self.assertEqual({step: len(seen[step]["places"]) for step in counts}, counts)
        for step, wall in [("watch", 0), ("moved wall", 5)]:
            x, y, _ = np.array(seen[step]["places"]).T
            # A prop's origin is within 0.8 m of it.
            self.assertTrue((np.abs(x - wall) > 0.7).all() and (np.abs(x - 5 + wall) < 0.7).any(), step)
            self.assertTrue((np.abs(y - 5) < 0.8).all())
        self.assertEqual(seen["undo"], seen["watch"])
        self.assertRegex(seen["mistake"]["rows"][0], r"^pipeline.toml:6: .*count")
        self.assertRegex(seen["findings"]["rows"][0], r"^box-\w{16} ")
        self.assertLess(seen["degrees off the finding"], 1)

        saved = (project.folder / "yard.tscn").read_text()
        self.assertIn('path="res://out/props-multimesh.tscn"', saved)
        nodes = [line.split('"')[1] for line in saved.splitlines() if line.startswith("[node")]
        self.assertEqual(nodes, ["Yard", "Floor", "Wall", "strew_props", "Node3D"])
