"""Open a skops archive without letting it build the trees of another scikit-learn release."""

import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import sklearn
import skops.io
from sklearn.tree._tree import Tree

from mvbounds.stored.tree_conversion import TREES
from mvbounds.stored.tree_nodes import check_nodes

_SCHEMA = "schema.json"
_TREE_NAMES = {("sklearn.tree._classes", tree.__name__) for tree in TREES}


def load_archive(content: bytes, trusted: list[str]) -> Any:
    """The stored object. A classifier's `tree_` is left as a pair: its arguments and its state."""
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        schema = old.read(_SCHEMA)
        if b'"_sklearn_version"' in schema:
            with zipfile.ZipFile(edited := io.BytesIO(), "w") as new:
                new.writestr(_SCHEMA, json.dumps(json.loads(schema, object_hook=_edited)))
                for name in set(old.namelist()) - {_SCHEMA}:
                    new.writestr(name, old.read(name))
            content = edited.getvalue()
    return skops.io.loads(content, trusted=trusted)


def _edited(node: dict[str, Any]) -> dict[str, Any]:
    if "_sklearn_version" in node:  # `load_model` warns once, and only if the release matters
        node["_sklearn_version"]["content"] = json.dumps(sklearn.__version__)
    is_object = node.get("__loader__") == "ObjectNode"
    if is_object and (node["__module__"], node["__class__"]) in _TREE_NAMES:
        attributes = node["content"]["content"]
        if tree := attributes.get("tree_"):
            attributes["tree_"] = {
                "__class__": "tuple",
                "__module__": "builtins",
                "__loader__": "TupleNode",
                "content": [tree["__reduce__"]["args"], tree["content"]],
            }
    return node


def build_own_trees(learners: Any) -> None:
    """Give scikit-learn's `Tree` back to the classifiers that could not become arrays."""
    for part in parts_of(learners, {}):
        if type(part) in TREES and isinstance(getattr(part, "tree_", None), tuple):
            arguments, state = part.tree_
            part.tree_ = Tree(*arguments)
            part.tree_.__setstate__(state)


def check_own_trees(learners: Any) -> None:
    """scikit-learn follows a tree's indexes unchecked, so a damaged one would read stray memory."""
    for part in parts_of(learners, {}):
        attributes = getattr(part, "__dict__", part)
        for tree in attributes.values() if isinstance(attributes, dict) else ():
            if isinstance(tree, Tree):
                if not 0 < tree.node_count <= tree.capacity:
                    raise ValueError("a tree's nodes are out of range")
                check_nodes(tree, attributes.get("n_features_in_", 0))


def parts_of(value: Any, seen: dict[int, Any]) -> Iterator[Any]:
    """The value, and everything that it holds at any depth."""
    if id(value) in seen:
        return
    seen[id(value)] = value
    yield value
    attributes = getattr(value, "__dict__", None)
    held = list(attributes.values()) if isinstance(attributes, dict) else []
    if isinstance(value, dict):
        held += value.values()
    elif isinstance(value, list | tuple):
        held += value
    elif isinstance(value, np.ndarray) and value.dtype == object:
        held += list(value.flat)
    for part in held:
        yield from parts_of(part, seen)
