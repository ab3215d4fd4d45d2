"""YAML and JSON as trees of text that remember their lines.

Numbers stay text, so that `22:00` and `010.1.1.1` reach our own parsers as they were typed.
Keys are in lower case.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ..model import limits
from ..model.errors import InputError, Origin
from ..model.words import quoted


class Record(dict[str, Any]):
    """A mapping. Its accessors take dotted paths, and treat a wrong type as nothing."""

    __slots__ = ("line", "lines")
    line: int
    lines: dict[str, int]

    def dig(self, path: str) -> Any:
        value: Any = self
        for key in path.lower().split("."):
            value = value.get(key) if isinstance(value, Record) else None
        return value

    def text(self, *paths: str) -> str:
        """The text at the first path that has any."""
        return next((v for v in map(self.dig, paths) if v and isinstance(v, str)), "").strip()

    def texts(self, path: str) -> list[str]:
        value = self.dig(path)
        return [one for one in value if isinstance(one, str)] if isinstance(value, list) else []

    def records(self, path: str) -> list[Record]:
        value = self.dig(path)
        return [one for one in value if isinstance(one, Record)] if isinstance(value, list) else []


def _twice(key: str, origin: Origin) -> InputError:
    return InputError(f"the key {quoted(key)} is given twice", "Keep one of them.", origin)


_JSON_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"[ \t]*+:?|[{}\n]')


def _json_lines(text: str) -> Iterator[list[int]]:
    """The line of each object and of its keys, in the order in which the objects close."""
    line, open_objects = 1, [[0]]
    for found in _JSON_TOKEN.finditer(text):
        token = found[0]
        if token == "\n":
            line += 1
        elif token == "{":
            open_objects.append([line])
        elif token == "}":
            yield open_objects.pop()
        elif token[-1] == ":":
            open_objects[-1].append(line)


def parse_json(text: str, origin: Origin) -> Any:
    values = text.count("{") + text.count("[") + text.count('"') // 4
    limits.refuse_above(limits.VALUES, values, "values", origin)
    places = _json_lines(text)

    def record(pairs: list[tuple[str, Any]]) -> Record:
        made = Record([(key.lower(), value) for key, value in pairs])
        made.line, *lines = next(places)
        made.lines = {}
        if lines and lines[-1] != made.line:
            made.lines = {key.lower(): line for (key, _), line in zip(pairs, lines, strict=False)}
        if len(made) < len(pairs):
            seen: set[str] = set()
            for key, _ in pairs:
                if key in seen:
                    raise _twice(key, origin._replace(line=made.lines.get(key.lower(), made.line)))
                seen.add(key)
        return made

    try:
        return json.loads(
            text, object_pairs_hook=record, parse_int=str, parse_float=str, parse_constant=str
        )
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not valid JSON: {error.msg.removesuffix(' at')}",
            "Save the file again, whole.",
            origin._replace(line=error.lineno),
        ) from None
    except RecursionError:
        raise limits.too_many(limits.NESTING, "levels of nesting", origin) from None


def parse_yaml(text: str, origin: Origin) -> Any:
    import yaml

    limits.refuse_above(limits.YAML_BYTES, len(text), "bytes in a YAML file", origin)
    try:
        return _compose(yaml.parse(text, Loader=yaml.CBaseLoader), origin)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise InputError(
            f"this is not valid YAML: {problem}",
            "Indent with spaces, close every bracket, and quote text that holds : or #.",
            origin._replace(line=mark.line + 1 if mark else 0),
        ) from None


def _compose(events: Iterator[Any], origin: Origin) -> Any:
    """Build the tree from events, because PyYAML's composer bounds neither depth nor aliases."""
    import yaml

    anchors: dict[str, tuple[Any, int]] = {}
    values = 0

    def place(event: Any) -> Origin:
        return origin._replace(line=event.start_mark.line + 1)

    def node(event: Any, depth: int) -> Any:
        nonlocal values
        kind, before = type(event), values
        values += 1
        made: Any
        if values > limits.VALUES:
            raise limits.too_many(limits.VALUES, "values, aliases counted in full", place(event))
        if kind is yaml.ScalarEvent:
            made = event.value
            if not event.style and made in ("", "~", "null"):
                made = None
            values += len(event.value) // 16
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise InputError(
                    f"the alias *{event.anchor} is not defined above",
                    "Define it first, or quote text that starts with *.",
                    place(event),
                )
            made, size = anchors[event.anchor]
            values += size
            return made
        elif depth > limits.NESTING:
            raise limits.too_many(limits.NESTING, "levels of nesting", place(event))
        elif kind is yaml.SequenceStartEvent:
            made = []
            while type(item := next(events)) is not yaml.SequenceEndEvent:
                made.append(node(item, depth + 1))
        else:
            made = mapping(event, depth + 1)
        if event.anchor:
            anchors[event.anchor] = made, values - before
        return made

    def mapping(start: Any, depth: int) -> Record:
        made = Record()
        made.line, made.lines = start.start_mark.line + 1, {}
        while type(event := next(events)) is not yaml.MappingEndEvent:
            mark = event.start_mark
            if type(event) is not yaml.ScalarEvent:
                raise InputError("a key must be a word", "Check the brackets.", place(event))
            key = event.value.lower()
            if key in made:
                raise _twice(key, place(event))
            made[key] = node(next(events), depth)
            made.lines[key] = mark.line + 1
        bases = made.pop("<<", [])
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, Record):
                raise InputError("<< needs a mapping", "Give it an alias of one.", place(start))
            made.update({key: value for key, value in base.items() if key not in made})
        return made

    documents = [
        (event, node(next(events), 0)) for event in events if type(event) is yaml.DocumentStartEvent
    ]
    filled = [(event, tree) for event, tree in documents if tree is not None]
    if len(filled) > 1:
        raise InputError(
            "a second YAML document starts here", "Remove the --- line.", place(filled[1][0])
        )
    return filled[0][1] if filled else None
