"""The importer is parsed, and its classes are compared with the JSON. Unity itself is not run."""

import json
import unittest
from collections.abc import Iterator

import builds
import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser


def descendants(node: Node, kind: str) -> Iterator[Node]:
    for child in node.children:
        if child.type == kind:
            yield child
        yield from descendants(child, kind)


def name_of(node: Node) -> str:
    return node.child_by_field_name("name").text.decode()


class UnityImporter(unittest.TestCase):
    def setUp(self) -> None:
        parser = Parser(Language(tree_sitter_c_sharp.language()))
        self.script = parser.parse((builds.demo() / "StrewImporter.cs").read_bytes()).root_node

    def test_the_script_parses(self) -> None:
        self.assertFalse(self.script.has_error, [error.start_point for error in descendants(self.script, "ERROR")])

    def test_the_json_has_just_the_fields_that_the_script_reads(self) -> None:
        fields = {
            name_of(declaration): {name_of(field) for field in descendants(declaration, "variable_declarator")}
            for declaration in descendants(self.script, "class_declaration")
        }
        file = json.loads((builds.demo() / "props-unity.json").read_bytes())
        del file["generator"]
        props = [prop for group in file["groups"] for prop in group["props"]]
        for name, values in (("PropFile", [file]), ("Group", file["groups"]), ("Prop", props)):
            self.assertEqual(fields[name], {key for value in values for key in value})
