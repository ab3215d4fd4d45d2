"""PowerShell's other ways to save objects: `Export-Clixml` and `Format-List`."""

import re
from typing import Any
from xml.parsers import expat

from ..model import limits
from ..model.errors import InputError, Origin
from .table import Table, object_table, refuse_long

_PROPERTY = re.compile(r"(\w[\w()]{0,80}) +:(?: (.*))?")


def _unescape(text: str) -> str:
    units = re.sub(r"_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Clixml:
    """Collects `Objs/Obj/Props/*`: a property's own text, or a nested object's `ToString`."""

    def __init__(self, origin: Origin) -> None:
        self.objects: list[tuple[int, dict[str, Any]]] = []
        self._origin = origin
        self._open: list[tuple[str, dict[str, str], list[str]]] = []
        self._by_id: dict[str, str] = {}
        self._elements = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = lambda text: self._open[-1][2].append(text)
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype

    def _refuse_doctype(self, *_: object) -> None:
        raise InputError("CLIXML has no DOCTYPE", "Export the file again.", self._origin)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append((tag, attributes, []))
        self._elements += 1
        limits.refuse_above(limits.NESTING, len(self._open), "levels of nesting", self._origin)
        limits.refuse_above(limits.VALUES, self._elements, "values", self._origin)
        if tag == "Obj" and len(self._open) == 2:
            self.objects.append((self.parser.CurrentLineNumber, {}))

    def _end(self, tag: str) -> None:
        _, attributes, parts = self._open.pop()
        text = "".join(parts)
        if tag == "ToString" and self._open:
            self._by_id[self._open[-1][1].get("RefId", "")] = text
        if len(self._open) == 3 and self._open[1][0] == "Obj" and "N" in attributes:
            if tag in ("Obj", "Ref"):
                text = self._by_id.get(attributes.get("RefId", ""), "")
            self.objects[-1][1][attributes["N"]] = _unescape(text) if "_x" in text else text


def clixml_table(text: str, origin: Origin) -> Table | None:
    start = text.find("<Objs", 0, 1000)
    if start < 0:
        return None
    reader = _Clixml(origin)
    try:
        reader.parser.Parse("\n" * text.count("\n", 0, start) + text[start:], True)
    except expat.ExpatError as error:
        raise InputError(
            f"this is not valid XML: {expat.ErrorString(error.code)}",
            "Export the file again, whole.",
            origin._replace(line=error.lineno),
        ) from None
    return object_table(reader.objects, origin)


def format_list_table(text: str, origin: Origin) -> Table | None:
    if not re.search(r"^\w+ +:( |\r?$)", text[:5000], re.MULTILINE):
        return None
    refuse_long(text, origin)
    objects: list[tuple[int, dict[str, list[str]]]] = []
    value: list[str] = []
    indent = 0
    for number, line in enumerate(text.splitlines(), 1):
        if found := _PROPERTY.fullmatch(line):
            if not objects or found[1] in objects[-1][1]:
                objects.append((number, {}))
            value = objects[-1][1][found[1]] = [found[2] or ""]
            indent = line.index(":") + 2
        elif line.startswith(" "):
            value.append(line[min(indent, len(line) - len(line.lstrip())) :])
        elif line.strip():
            value = []
    joined = [(n, {key: "".join(parts) for key, parts in one.items()}) for n, one in objects]
    return object_table(joined, origin)
