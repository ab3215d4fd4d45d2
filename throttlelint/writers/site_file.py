"""Site files, as YAML and JSON."""

import re
from collections.abc import Iterator
from functools import lru_cache

from .json_layout import Lines, spread
from .site_document import Document, Fields, Gap

_PLAIN = re.compile(
    r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z](?:[\w./ -]*\w)?"
    r"|[\d.]+ [a-z/]+|\d+(?:\.\d+){3}(?:[/-][\d.]+)?",
    re.IGNORECASE | re.ASCII,
)


@lru_cache(maxsize=4096)
def _quoted(text: str) -> str:
    import yaml

    style = {"default_style": '"', "allow_unicode": True, "width": 10**9}
    return str(yaml.dump(text, Dumper=yaml.CSafeDumper, **style)).rstrip()  # type: ignore[call-overload]


def _inline(value: object) -> str:
    if isinstance(value, str):
        return value if _PLAIN.fullmatch(value) else _quoted(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return str(value).lower()


def _block(fields: Fields) -> Iterator[str]:
    for key, value in fields.items():
        yield (
            f"{key}:  # FILL IN: {value.hint}"
            if isinstance(value, Gap)
            else f"{key}: {_inline(value)}"
        )


def as_yaml(document: Document) -> str:
    """One line for each entry that is complete, so that those with gaps stand out."""
    lines = list(_block(document.settings))
    for kind, entries in document.lists.items():
        lines += [f"{kind}:"] if entries else []
        for fields in entries:
            if any(isinstance(value, Gap) for value in fields.values()):
                lines.append("  - " + "\n    ".join(_block(fields)))
            else:
                lines.append("  - {" + ", ".join(_block(fields)) + "}")
    return "\n".join(lines) + "\n"


def as_json(document: Document) -> str:
    """A gap is `null`."""

    def plain(fields: Fields) -> Fields:
        return {key: None if isinstance(value, Gap) else value for key, value in fields.items()}

    lists = {
        kind: Lines.of(map(plain, entries)) for kind, entries in document.lists.items() if entries
    }
    return spread(plain(document.settings) | lists) + "\n"
