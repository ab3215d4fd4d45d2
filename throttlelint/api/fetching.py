"""Saving what a Veeam server's REST API says into a folder of inputs."""

import json
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..model import limits
from ..model.errors import InputError, Origin
from ..readers.files import PathLike
from ..writers.files import scratch_beside, writing

if TYPE_CHECKING:
    from ..readers.veeam_client import Session

_LISTS = (
    "backupInfrastructure/managedServers",
    "backupInfrastructure/proxies",
    "backupInfrastructure/repositories",
    "backupInfrastructure/scaleOutRepositories",
    "jobs",
)
_PAGE = 200
_SECRET = re.compile(
    r"password(?!id)|secret|token|privatekey|passphrase|script|command", re.IGNORECASE
)


def _without_secrets(value: Any) -> Any:
    """Scripts go too, since their command lines often hold passwords."""
    if isinstance(value, dict):
        return {key: _without_secrets(one) for key, one in value.items() if not _SECRET.search(key)}
    return list(map(_without_secrets, value)) if isinstance(value, list) else value


def _whole_list(session: "Session", path: str) -> dict[str, Any] | None:
    items: dict[str, object] = {}
    while (
        page := session.get(path, "scaleOut" in path and not items, skip=len(items), limit=_PAGE)
    ) is not None:
        match page:
            case {"data": list(data), "pagination": {"total": int(total)}}:
                limits.refuse_above(limits.ENTRIES, total, "items", Origin(path))
            case _:
                break
        before = len(items)
        items |= {str(one.get("id", one) if isinstance(one, dict) else one): one for one in data}
        if len(items) >= total:
            paging = {"total": len(items), "count": len(items), "skip": 0}
            return {"data": list(items.values()), "pagination": paging}
        if len(items) == before:
            break
    if page is None:
        return None
    remedy = "Try again when nobody is changing the server."
    raise InputError(
        f"the server's list broke off after {len(items):,} items", remedy, Origin(path)
    )


def fetch(
    server: str,
    user: str,
    password: str,
    folder: PathLike,
    *,
    ca_file: str | None = None,
    fingerprint: str | None = None,
    timeout: float = 60,
) -> list[Path]:
    """Write a server's rules, components and jobs into a new folder, whole or not at all."""
    from ..readers.veeam_client import Session, trust

    final = Path(folder).resolve()
    with writing(folder):
        if final.exists() and any(final.iterdir()):
            remedy = "Give a new folder; `throttlelint diff` compares two."
            raise InputError("the folder is not empty", remedy, Origin(str(folder)))
        scratch = scratch_beside(final)
        scratch.mkdir(parents=True)
    try:
        with Session(server, user, password, trust(ca_file, fingerprint), timeout) as session:
            replies = {"trafficRules": session.get("/api/v1/trafficRules")}
            if not isinstance((replies["trafficRules"] or {}).get("trafficRules"), list):
                raise InputError("the server's reply holds no traffic rules", "Check --server.")
            replies |= {
                path.rpartition("/")[2]: _whole_list(session, f"/api/v1/{path}") for path in _LISTS
            }
        files = {f"{name}.json": reply for name, reply in replies.items() if reply}
        with writing(folder):
            for name, reply in files.items():
                (scratch / name).write_text(json.dumps(_without_secrets(reply), indent=1), "ascii")
            if final.exists():
                final.rmdir()
            scratch.rename(final)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return [Path(folder, name) for name in files]
