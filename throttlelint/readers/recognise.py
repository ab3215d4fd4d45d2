"""Tells the formats apart by content, and hands each file to its reader."""

import re
from collections.abc import Set
from itertools import tee
from typing import Any

from ..model import limits
from ..model.errors import InputError, Origin
from . import hand_tables, host_output, inventories, logs, powershell, veeam_tables, workbook
from .address_list import cloud_prefixes, read_address_list
from .batch import Batch, TableFormat
from .files import Source, decode, within_limit
from .rule_tables import EXPORT_COMMAND, RULES, refuse_lossy
from .site_file import has_site_keys, read_site_file, yaml_keys
from .table import Table, delimited_table, find_table, object_table
from .tree import Record, parse_json, parse_yaml
from .veeam_rest import flatten_window, read_rest

# The first that fits a header reads the table, so the particular come before the general.
TABLE_FORMATS: tuple[TableFormat, ...] = (
    hand_tables.JOBS,
    RULES,
    *veeam_tables.FORMATS,
    inventories.NETBOX,
    inventories.RVTOOLS,
    inventories.PHPIPAM,
    host_output.NET_IP_ADDRESS,
    hand_tables.LINKS,
    hand_tables.HOSTS,
    hand_tables.SUBNETS,
)
TEXT_READERS = (
    host_output.read_ipconfig,
    host_output.read_ifconfig,
    host_output.read_hosts_file,
    read_address_list,
)
_SOME_ADDRESS = re.compile(r"\d\.\d+\.|::|:\w+:\w+:")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_HEAD = 2**16
_DATA_SUFFIXES = (".csv", ".json", ".yaml", ".yml", ".xlsx", ".clixml")


def _format_of(header: Set[str]) -> TableFormat | None:
    return next((one for one in TABLE_FORMATS if one.fits(header)), None)


def _is_other_table(header: Set[str]) -> bool:
    return _format_of(header) not in (None, hand_tables.HOSTS, hand_tables.SUBNETS)


def _read_table(table: Table | None, batch: Batch) -> bool:
    if table is None or not (found := _format_of(set(table.columns))):
        return False
    found.read(table, batch)
    return True


def _read_workbook(data: bytes, origin: Origin, batch: Batch) -> bool:
    read, passed = False, []
    for place, lines in workbook.sheets(data, origin):
        first_try, second_try, peek = tee(lines, 3)
        if hand_tables.read_site_sheet(first_try, place, batch) or _read_table(
            find_table(second_try, place, _format_of), batch
        ):
            read = True
        elif any(any(cells) for _, cells in peek):
            passed.append(place.sheet)
    if read and passed:
        batch.notes.append(f"{origin}: passed over the sheets {', '.join(passed)}.")
    return read


def _read_json(tree: Any, text: str, source: Source, batch: Batch) -> bool:
    origin = source.origin
    if isinstance(tree, Record):
        if read_rest(tree, origin, batch) or inventories.read_netbox_api(tree, origin, batch):
            return True
        if cloud_prefixes(tree) and source.named:
            remedy = "Give it to `generate --target`."
            raise InputError("this list of a cloud's prefixes describes no site", remedy, origin)
        # Windows PowerShell wraps some arrays as {"value": [...], "Count": n}.
        objects = tree.records("value") or [tree]
    else:
        objects = [one for one in tree if isinstance(one, Record)]
    if host_output.read_ip_json(objects, origin, batch):
        return True
    if not (isinstance(tree, Record) and has_site_keys(tree)):
        rows = [(one.line, dict(flatten_window(one, origin))) for one in objects]
        return _read_table(object_table(rows, origin), batch)
    read_site_file(tree, text, origin, batch)
    return True


def _read_text(text: str, source: Source, batch: Batch) -> bool:
    text = text if "\n" in text else text.replace("\r", "\n")
    origin, head = source.origin, text[:_HEAD].lstrip()
    if re.match(r'\{\s*["}]|\[\s*[{\]"]', head):
        try:
            tree = parse_json(text, origin)
        except InputError:
            if source.named or re.search(
                r'"(trafficrules|rules|sourceipstart|data|hosts|jobs)"', head, re.I
            ):
                raise
            return False
        return _read_json(tree, text, source, batch)
    if head.startswith(("<", "#< CLIXML")):
        return _read_table(powershell.clixml_table(text, origin), batch)
    if re.search(r"^ *SourceIPStart +\w.*(\n.*){0,9}\n *--+ +--", head[:5000], re.I | re.M):
        refuse_lossy("this is Format-Table's output, which cuts columns off", origin)
    # A folder may hold any table with a column named Address or Network.
    is_header = _format_of if source.named or _SOME_ADDRESS.search(text) else _is_other_table
    keys = yaml_keys(text)
    if not (keys and has_site_keys(keys)):
        # What a command printed has often come through a terminal or a web page.
        printed = _COLOUR.sub("", text).replace("\xa0", " ")
        if (
            _read_table(powershell.format_list_table(printed, origin), batch)
            or _read_table(delimited_table(text, origin, is_header), batch)
            or any(reader(printed, origin, batch) for reader in TEXT_READERS)
        ):
            return True
        if not (keys and source.named and source.path.lower().endswith((".yaml", ".yml"))):
            return False
    read_site_file(parse_yaml(text, origin), text, origin, batch)
    return True


def _unknown(head: bytes, text: str, origin: Origin) -> InputError:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        cause, remedy = "this is an old or a protected workbook", "Save it as .xlsx or CSV."
    elif "\0" in text and not head.startswith(workbook.MAGIC):
        cause, remedy = "this is not text in a known encoding", "Save it as UTF-8."
    elif not text.strip():
        cause, remedy = "the file is empty", "Check the command that wrote it."
    else:
        cause = "this is no format that throttlelint reads"
        remedy = (
            "A table needs a header: name and ip for hosts, subnet for subnets, name, from and to "
            f"for jobs. For rules, run: {EXPORT_COMMAND}"
        )
    return InputError(cause, remedy, origin)


def read_source(source: Source, batch: Batch, progress: logs.Progress | None) -> bool:
    """Read one file, or say that it is none of ours. Logs are read only given `progress`."""
    with source.open() as stream:
        data = stream.read(_HEAD)
        text, encoding = decode(data)
        zipped = data.startswith(workbook.MAGIC)
        if not zipped and logs.is_log(text):
            if progress:
                batch.clues += logs.read_log(data, stream, encoding, source.origin, progress)
                batch.logs += 1
            elif source.named:
                raise InputError("this is a log", "Give it to `diagnose`.", source.origin)
            return bool(progress)
        whole = len(data) < _HEAD
        readable = zipped or "\0" not in text
        if readable and not whole:
            data += stream.read(limits.FILE_BYTES)
    ours = source.named or source.path.lower().endswith(_DATA_SUFFIXES)
    if readable and (ours or len(data) <= limits.FILE_BYTES):
        within_limit(data, source.origin)
        if zipped:
            read = _read_workbook(data, source.origin, batch)
        else:
            read = _read_text(text if whole else decode(data).text, source, batch)
        if read:
            return True
    if source.named:
        raise _unknown(data, text, source.origin)
    return False
