"""Stands in for Unreal's module. It takes any call, and prints each wire as its node's title and its input."""

from typing import Any
from unittest.mock import MagicMock

ANYTHING = MagicMock()


class Node:
    def set_editor_properties(self, settings: dict[str, Any]) -> None:
        self.title = settings.get("description")


def connect(source: Node, output: str, node: Node, name: str) -> bool:
    print(node.title, name)
    return True


ANYTHING.MaterialEditingLibrary.create_material_expression = lambda material, kind: Node()
ANYTHING.MaterialEditingLibrary.connect_material_expressions = connect


def __getattr__(name: str) -> Any:
    return getattr(ANYTHING, name)
