"""A session with Veeam's REST API: the only code that uses the network."""

from __future__ import annotations

import hashlib
import json
import re
import ssl
import time
from contextlib import closing, suppress
from typing import Any, NamedTuple

import httpx
import truststore

from ..model import limits
from ..model.errors import InputError, Origin
from ..model.words import quoted

REVISIONS = (
    "1.3-rev2",
    "1.3-rev1",
    "1.3-rev0",
    "1.2-rev1",
    "1.2-rev0",
    "1.1-rev2",
    "1.1-rev1",
    "1.1-rev0",
)
_PORT = 9419
_DIGESTS = {40: "sha1", 64: "sha256"}
_REMEDIES = {
    401: "Check the user name and the password.",
    403: "Use an account with the role Backup Administrator.",
    404: "Check that this is the address and the port of Veeam's REST API.",
    503: "Check that the Veeam Backup Service is running, and try again.",
}


class Reply(NamedTuple):
    status: int
    body: Any

    def field(self, key: str) -> str:
        return str(self.body.get(key, "")) if isinstance(self.body, dict) else ""

    @property
    def rejects_revision(self) -> bool:
        about_version = re.search(r"version|revision", str(self.body), re.IGNORECASE)
        return self.status not in (200, 401, 403) and bool(about_version)


def _base_url(server: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(server if "://" in server else f"https://{server}")
        if url.scheme == "https" and url.host and not url.userinfo:
            port = url.port or (443 if re.search(r":443\b", server) else _PORT)
            return httpx.URL(scheme="https", host=url.host, port=port)
    remedy = "Write NAME or NAME:PORT. Only HTTPS is spoken, and the user goes in --user."
    raise InputError("this is no server's address", remedy, Origin("--server"))


def _pinned(fingerprint: str) -> ssl.SSLContext:
    """A context whose every connection is checked in the handshake, before anything is sent."""
    wanted = re.sub(r"^sha-?\d+[:=]|[\s:]", "", fingerprint.lower())
    if len(wanted) not in _DIGESTS or wanted.strip("0123456789abcdef"):
        remedy = "Give the certificate's SHA-256 fingerprint, or the thumbprint that Windows shows."
        raise InputError(
            f"{quoted(fingerprint)} is no fingerprint", remedy, Origin("--fingerprint")
        )

    class PinnedSocket(ssl.SSLSocket):
        def do_handshake(self, block: bool = False) -> None:
            super().do_handshake(block)
            certificate = self.getpeercert(binary_form=True) or b""
            found = hashlib.new(_DIGESTS[len(wanted)], certificate).hexdigest()
            if found != wanted:
                raise ssl.SSLCertVerificationError(f"its certificate's fingerprint is {found}")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.sslsocket_class = PinnedSocket
    return context


def trust(ca_file: str | None, fingerprint: str | None) -> ssl.SSLContext:
    if ca_file and fingerprint is not None:
        raise InputError("--ca-file and --fingerprint are two ways to trust a server", "Give one.")
    if fingerprint is not None:
        return _pinned(fingerprint)
    if not ca_file:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        remedy = "Give the authority's certificate in PEM (Base-64) form."
        raise InputError(f"cannot use it: {error.strerror}", remedy, Origin(ca_file)) from None


class Session:
    """Logs in when first needed, and out at the end of a `with` block."""

    def __init__(
        self, server: str, user: str, password: str, context: ssl.SSLContext, timeout: float
    ) -> None:
        url = _base_url(server)
        self._origin = Origin(url.netloc.decode())
        self._user, self._password, self._timeout = user, password, timeout
        # Neither a proxy from the environment nor a redirect may take the password elsewhere.
        self._client = httpx.Client(base_url=url, verify=context, timeout=timeout, trust_env=False)
        self._revisions = list(REVISIONS)
        self._token = ""
        self._good_until = 0.0

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        with closing(self._client), suppress(InputError):
            if self._token:
                self._send("POST", "/api/oauth2/logout")

    @property
    def revision(self) -> str:
        return self._revisions[0]

    def _exchange(self, method: str, path: str, **content: Any) -> Reply:
        headers = {"x-api-version": self.revision, "Accept": "application/json"}
        headers |= {"Authorization": f"Bearer {self._token}"} if self._token else {}
        data, give_up = bytearray(), time.monotonic() + self._timeout
        with self._client.stream(method, path, headers=headers, **content) as response:
            for chunk in response.iter_bytes():
                data += chunk
                limits.refuse_above(
                    limits.FILE_BYTES, len(data), "bytes in one reply", self._origin
                )
                if time.monotonic() > give_up:
                    raise httpx.ReadTimeout("")
        try:
            return Reply(response.status_code, json.loads(data))
        except (ValueError, RecursionError):
            return Reply(response.status_code, data[:200].decode(errors="replace"))

    def _send(self, method: str, path: str, **content: Any) -> Reply:
        try:
            while (
                reply := self._exchange(method, path, **content)
            ).rejects_revision and self._revisions[1:]:
                del self._revisions[0]
        except httpx.TimeoutException:
            cause, remedy = (
                f"no answer within {self._timeout:g} s",
                "Try again, or raise --timeout.",
            )
        except httpx.HTTPError as error:
            cause, remedy = (
                f"the connection failed: {error}",
                "Check the name, the port and the firewall.",
            )
            if "certificate" in str(error).lower():
                cause = f"the server is not trusted, so nothing was sent to it: {error}"
                remedy = "Give --ca-file, or --fingerprint as the server's own console shows it."
        else:
            return reply
        raise InputError(cause, remedy, self._origin)

    def _refusal(self, what: str, reply: Reply, remedy: str = "") -> InputError:
        said = f"{reply.field('errorCode')}: {reply.field('message')}".strip(": .")
        for secret in filter(None, (self._password, self._token)):
            said = said.replace(secret, "***")
        cause = f"{what} failed with status {reply.status}" + f" ({said[:300]})" * bool(said)
        remedy = remedy or _REMEDIES.get(
            reply.status, "Look in the log of Veeam's REST API service."
        )
        return InputError(cause, remedy, self._origin)

    def _log_in(self) -> None:
        self._token = ""
        form = {"grant_type": "password", "username": self._user, "password": self._password}
        reply = self._send("POST", "/api/oauth2/token", data=form)
        if reply.status != 200 or not re.fullmatch(r"[!-~]+", reply.field("access_token")):
            remedy = _REMEDIES[401] if reply.status == 400 and not reply.rejects_revision else ""
            raise self._refusal("logging in", reply, remedy)
        self._token, life = reply.field("access_token"), reply.field("expires_in")
        self._good_until = time.monotonic() + 0.9 * (int(life[:9]) if life.isdecimal() else 60)

    def get(self, path: str, optional: bool = False, **query: int) -> dict[str, Any] | None:
        """A reply's object, or None where an optional path is not in this server's API."""
        if not self._token or time.monotonic() >= self._good_until:
            self._log_in()
        reply = self._send("GET", path, params=query)
        if reply.status == 401 or reply.field("errorCode") in ("ExpiredToken", "InvalidToken"):
            self._log_in()
            reply = self._send("GET", path, params=query)
        if optional and reply.status in (404, 405, 501):
            return None
        if reply.status != 200:
            raise self._refusal(f"reading {path}", reply)
        if not isinstance(reply.body, dict):
            raise InputError(f"the reply to {path} is no JSON object", _REMEDIES[404], self._origin)
        del self._revisions[1:]  # This one works.
        return reply.body
