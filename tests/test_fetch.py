"""`fetch`, against an HTTPS server on loopback that has the API's shapes."""

import hashlib
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
import trustme
from support import run
from test_readers import rest_rules

import throttlelint

PASSWORD = "pa$$ w&rd"
JOB = {
    "type": "VSphereBackup",
    "isDisabled": False,
    "storage": {"backupRepositoryId": "r1"},
    "scripts": {"preCommand": "s3cret"},
}
LISTS = {
    "managedServers": [
        {"id": "s1", "name": "10.1.0.5", "type": "WindowsHost"},
        {"id": "s2", "name": "10.2.0.5", "type": "LinuxHost"},
    ],
    "proxies": [
        {
            "id": "p1",
            "name": "Proxy",
            "type": "ViProxy",
            "server": {"hostId": "s1", "maxTaskCount": 4},
        }
    ],
    "repositories": [
        {
            "id": "r1",
            "name": "Main",
            "type": "LinuxLocal",
            "hostId": "s2",
            "repository": {"maxTaskCount": 4},
        }
    ],
    "scaleOutRepositories": [],
    "jobs": [JOB | {"id": f"j{n}", "name": f"Job {n}"} for n in range(450)],
}


class Api(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        self.server.requests.append((self.command, urlsplit(self.path).path))
        status, body = self.answer(form)
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def answer(self, form):
        server, url = self.server, urlsplit(self.path)
        name, query = url.path.rpartition("/")[2], dict(parse_qsl(url.query))
        if self.headers["x-api-version"] != server.revision:
            return 400, {"errorCode": "NotImplemented", "message": "Unsupported RESTAPI version"}
        if name in server.faults:
            return server.faults[name]()
        if name == "token":
            if form != {"grant_type": "password", "username": "corp\\audit", "password": PASSWORD}:
                return 401, {"errorCode": "AccessDenied", "message": f"Wrong: {form['password']}"}
            server.token, server.uses = f"token{len(server.requests)}", 0
            return 200, {
                "access_token": server.token,
                "token_type": "bearer",
                "expires_in": server.life,
            }
        server.uses += 1
        if (
            self.headers["Authorization"] != f"Bearer {server.token}"
            or server.uses > server.most_uses
        ):
            return 401, {"errorCode": "ExpiredToken", "message": "Token has expired"}
        if name not in LISTS:
            return 200, json.loads(rest_rules())
        page = LISTS[name][int(query["skip"]) :][: min(int(query["limit"]), 120)]
        return 200, {"data": page, "pagination": {"total": len(LISTS[name]), "count": len(page)}}


@pytest.fixture(scope="module")
def authority():
    authority = trustme.CA()
    return authority, authority.issue_cert("127.0.0.1")


@pytest.fixture
def server(authority, tmp_path, monkeypatch):
    monkeypatch.setenv("THROTTLELINT_PASSWORD", PASSWORD)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority[1].configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.handle_error = lambda *_: None  # A client that gives up is part of the tests.
        server.requests, server.faults, server.revision = [], {}, "1.2-rev1"
        server.most_uses, server.life = 99, 900
        server.certificate = ssl.PEM_cert_to_DER_cert(
            authority[1].cert_chain_pems[0].bytes().decode()
        )
        server.pin = "--fingerprint", hashlib.sha256(server.certificate).digest().hex(":").upper()
        server.folder = tmp_path / "out" / "export"
        address = f"127.0.0.1:{server.server_port}"
        server.fetch = lambda *options: run(
            "fetch",
            "--server",
            address,
            "--user",
            "corp\\audit",
            "--output",
            server.folder,
            *options,
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_every_page_is_read_although_tokens_expire(server, authority, write):
    server.most_uses = 3
    assert server.fetch("--ca-file", write("ca.pem", authority[0].cert_pem.bytes())).code == 0
    site = throttlelint.load(server.folder)
    assert (len(site.rules), len(site.jobs), site.notes) == (2, 450, ())
    assert (site.jobs[-1].sources, site.jobs[-1].targets) == (("10.1.0.5",), ("Main",))
    assert {path for method, path in server.requests if method != "GET"} == {
        "/api/oauth2/token",
        "/api/oauth2/logout",
    }
    saved = "".join(path.read_text() for path in server.folder.iterdir())
    assert not any(secret in saved for secret in (PASSWORD, "s3cret", "token"))
    assert "not empty" in server.fetch(*server.pin).err


def test_a_thumbprint_pins_too_and_a_short_lived_token_is_renewed(server):
    server.life = 0
    assert server.fetch("--fingerprint", hashlib.sha1(server.certificate).hexdigest()).code == 0
    assert server.requests.count(("POST", "/api/oauth2/token")) > 9


@pytest.mark.parametrize("options", [(), ("--fingerprint", "ab" * 32)])
def test_an_untrusted_server_is_sent_nothing(server, options):
    result = server.fetch(*options)
    assert (result.code, server.requests) == (2, [])
    assert "not trusted" in result.err


def test_a_wrong_password_is_tried_once_and_never_shown(server, monkeypatch):
    monkeypatch.setenv("THROTTLELINT_PASSWORD", "hunter2")
    server.revision = "1.3-rev2"
    result = server.fetch(*server.pin)
    assert (result.code, len(server.requests)) == (2, 1)
    assert "AccessDenied" in result.err
    assert "hunter2" not in result.err


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((403, {"errorCode": "AccessDenied", "message": "No"}), "role"),
        ((500, {"errorCode": "UnknownError", "message": "Database is down"}), "Database is down"),
        ((503, {"errorCode": "ServiceUnavailable", "message": "Starting"}), "Service is running"),
        ((302, {}), "status 302"),
        ((200, "a login page"), "no JSON object"),
        ((200, {}), "broke off"),
        ((200, {"data": [JOB], "pagination": {"total": 5}}), "broke off"),
    ],
)
def test_a_failure_halfway_logs_out_and_leaves_no_folder(server, reply, message):
    server.faults["jobs"] = lambda: reply
    result = server.fetch(*server.pin)
    assert (result.code, message in result.err) == (2, True)
    assert (list(server.folder.parent.iterdir()), server.requests[-1][1]) == (
        [],
        "/api/oauth2/logout",
    )


def test_a_silent_server_times_out(server):
    done = threading.Event()
    server.faults["token"] = lambda: (done.wait(), (500, {}))[1]
    result = server.fetch(*server.pin, "--timeout", "0.3")
    done.set()
    assert "no answer within 0.3 s" in result.err


def test_without_a_terminal_the_password_must_be_in_the_environment(server, monkeypatch):
    monkeypatch.delenv("THROTTLELINT_PASSWORD")
    assert "THROTTLELINT_PASSWORD" in server.fetch(*server.pin).err
