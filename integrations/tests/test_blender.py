"""Blender opens the exports, and runs the add-on without a window."""

import json
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import bpy
import builds
import numpy as np

# These can be found only once Blender has started, and with the add-on on the path.
sys.path.insert(0, str(builds.ROOT / "integrations/blender"))
import addon_utils
from strew import session

FROM_GLTF = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
PIPELINE = """
level.files = 'level.glb'
family.litter = {{ assets = '{root}/fixtures/props/litter/*.glb', rest = 'fallen' }}
field.high.altitude = true
[[layer]]
family = 'litter'
on = 'Yard'
count = {count}
tint.colors = ['#203040', '#ff8000']
attributes.high = 'high'
"""


def shown() -> list[np.ndarray]:
    """The transform of each instance in the scene, in glTF's axes."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return [FROM_GLTF.T @ np.array(each.matrix_world) @ FROM_GLTF for each in instances if each.is_instance]


class Exports(unittest.TestCase):
    def setUp(self) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        self.rows = builds.rows(builds.demo())

    def test_the_gltf_agrees_with_the_csv(self) -> None:
        bpy.ops.import_scene.gltf(filepath=str(builds.demo() / "props.glb"))
        bpy.context.view_layer.update()
        for row in self.rows:
            world = np.array(bpy.data.objects[row["id"]].matrix_world)
            builds.assert_same_places([FROM_GLTF.T @ world @ FROM_GLTF], [row], reach=1)

    def test_the_usd_agrees_with_the_csv_as_far_as_half_precision_turns_allow(self) -> None:
        bpy.ops.wm.usd_import(filepath=str(builds.demo() / "props.usda"))
        # The importer turns the root and leaves the meshes as they are. Each part of a prop is an instance.
        parts = {(each @ FROM_GLTF.T).tobytes() for each in shown()}
        builds.assert_same_places([np.frombuffer(each).reshape(4, 4) for each in parts], self.rows, reach=0.25)


class AddOn(unittest.TestCase):
    def setUp(self) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        addon_utils.enable("strew", default_set=True)
        self.addCleanup(addon_utils.disable, "strew", default_set=True)
        self.preferences = bpy.context.preferences.addons["strew"].preferences
        self.preferences.program = builds.STREW

        self.folder = Path(tempfile.mkdtemp(dir=builds.SCRATCH.name))
        self.write_pipeline(20)
        bpy.ops.mesh.primitive_plane_add(size=8, location=(3, 5, 1), rotation=(0.05, 0, 0.4))
        self.ground = bpy.context.object
        # The pipeline picks the ground by its collection.
        yard = bpy.data.collections.new("Yard")
        bpy.context.scene.collection.children.link(yard)
        bpy.context.scene.collection.objects.unlink(self.ground)
        yard.objects.link(self.ground)
        self.ground.select_set(True)
        bpy.context.view_layer.objects.active = self.ground
        bpy.context.scene.strew.level = "//level.glb"
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "yard.blend"))

    def write_pipeline(self, count: object) -> None:
        (self.folder / "pipeline.toml").write_text(PIPELINE.format(root=builds.ROOT.as_posix(), count=count))

    def wait_until(self, done: Callable[[], bool]) -> None:
        """Timers do not run without a window, so this calls the add-on's."""
        deadline = time.monotonic() + 120
        while not done():
            self.assertTrue(bpy.app.timers.is_registered(session.poll))
            self.assertLess(time.monotonic(), deadline, session.status)
            time.sleep(0.02)
            session.poll()

    def build(self) -> None:
        bpy.ops.strew.build()
        self.wait_until(lambda: session.current is None)

    def test_a_build_shows_instances_where_the_csv_has_props(self) -> None:
        bpy.context.scene.unit_settings.scale_length = 0.5
        self.build()
        self.assertEqual(session.status, ["20 props, 0 findings"])
        builds.assert_same_places(shown(), builds.rows(builds.build(self.folder / "pipeline.toml")))
        self.assertEqual((bpy.context.selected_objects, bpy.context.object), ([self.ground], self.ground))
        can = bpy.data.meshes["can"]
        self.assertLess(np.ptp([vertex.co for vertex in can.vertices], axis=0).max(), 0.2)

    def test_instances_have_their_tints_and_attributes(self) -> None:
        self.build()
        rows, found = builds.rows(builds.build(self.folder / "pipeline.toml")), []
        for each in bpy.data.collections["strew_props"].objects:
            if each.modifiers:
                geometry = each.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
                values = geometry.instances_pointcloud().attributes
                pairs = zip(values["high"].data, values["tint"].data, strict=True)
                found += [[high.value, *tint.color[:3]] for high, tint in pairs]
        expected = [[float(row["high"]), *builds.linear(row["tint"])] for row in rows]
        np.testing.assert_allclose(sorted(found), sorted(expected), atol=1e-5)

    def test_building_again_replaces_only_what_strew_made(self) -> None:
        self.build()
        own = bpy.data.objects.new("Mine", bpy.data.meshes["can"].copy())
        bpy.data.collections["strew_props"].objects.link(own)
        level, sizes = (self.folder / "level.glb").read_bytes(), []
        for _ in range(2):
            self.build()
            sizes.append([len(kind) for kind in (bpy.data.objects, bpy.data.meshes, bpy.data.materials)])
        self.assertEqual(sizes[0], sizes[1])
        self.assertEqual((len(shown()), len(bpy.data.node_groups)), (20, 1))
        self.assertTrue(all(bpy.data.objects["Mine"].data.materials))
        self.assertLess(len((self.folder / "level.glb").read_bytes()), len(level) + 200)

    def test_watching_follows_the_pipeline_and_the_level_and_outlives_a_mistake(self) -> None:
        bpy.ops.strew.watch()
        self.wait_until(lambda: len(shown()) == 20)
        self.write_pipeline("'many'")
        self.wait_until(lambda: any("count" in line for line in session.status))
        self.assertEqual(len(shown()), 20)
        self.write_pipeline(7)
        self.wait_until(lambda: len(shown()) == 7)
        self.ground.location.z += 10
        bpy.ops.wm.save_mainfile()
        self.wait_until(lambda: all(each[1, 3] > 10 for each in shown()))
        self.assertEqual(len(shown()), 7)

        process = session.current.process
        bpy.ops.strew.watch()
        self.assertIsNotNone(process.poll())

    def test_the_level_has_instances_lines_and_each_object_in_its_own_collection(self) -> None:
        scene, plane = bpy.context.scene, self.ground.data
        kit, roofs = bpy.data.collections.new("Kit"), bpy.data.collections.new("Roofs")
        kit.objects.link(bpy.data.objects.new("Wall", plane))
        bpy.ops.object.collection_instance_add(collection="Kit", location=(20, 0, 0))
        bpy.context.object.name = "House"
        bpy.ops.curve.primitive_nurbs_path_add()
        scene.collection.children.link(roofs)
        roofs.objects.link(roof := bpy.data.objects.new("Roof", plane))
        self.ground.rotation_euler = (0, 0, 0)
        roof.parent, roof.location = self.ground, (0, 0, 2)
        session.export_level(scene)

        listing = json.loads(subprocess.check_output([builds.STREW, "level", self.folder / "level.glb", "--json"]))
        corners = {node["name"].split("/", 1)[1]: np.round(node["high"], 4).tolist() for node in listing["nodes"]}
        self.assertEqual(corners, {"House/Wall": [24, 0, 4], "Roofs/Roof": [7, 3, -1], "Yard/Plane": [7, 1, -1]})
        self.assertEqual(listing["lines"], ["Scene Collection/NurbsPath"])

    def test_props_that_cannot_be_shown_are_not_counted(self) -> None:
        with mock.patch("strew.props.instancer", side_effect=TypeError("refused")), mock.patch("traceback.print_exc"):
            self.build()
        self.assertEqual(session.status, ["Cannot show the props: refused"])

    def test_a_missing_program_is_reported(self) -> None:
        self.preferences.program = str(self.folder / "strew")
        with self.assertRaisesRegex(RuntimeError, "preferences"):
            bpy.ops.strew.build()
