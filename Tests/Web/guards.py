"""Test the web example's guards and limits on loopback. Usage: guards.py SERVER"""

import json
import socket
from collections.abc import Iterable
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any

from serving import PATIENCE, ROOT, Server, long_track, serving, wait_until

RIDE: bytes = (ROOT / "Samples/ride.gpx").read_bytes()
ENDLESS: bytes = b"BEGIN:VCALENDAR\n%bEND:VCALENDAR\n" % (
    b"BEGIN:VEVENT\nDTSTART:20250101T000000Z\nRRULE:FREQ=SECONDLY\nEND:VEVENT\n" * 5000
)


def call(
    server: Server, method: str, path: str, body: bytes | Iterable[bytes] | None = None, **headers: str
) -> HTTPResponse:
    connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    return connection.getresponse()


def upload(server: Server, content: bytes, name: str = "ride.gpx") -> str:
    return str(json.load(call(server, "POST", "/files", content, X_File_Name=name))["id"])


def start(server: Server, work: str, file: str, **order: object) -> HTTPResponse:
    return call(server, "POST", work, json.dumps({"items": [[file]], **order}).encode())


def outcome(server: Server, work: str, file: str, **order: object) -> dict[str, Any]:
    return dict(json.loads(start(server, work, file, **order).read().splitlines()[-1]))


def expect_refusal(response: HTTPResponse, status: int, words: str) -> None:
    message: str = json.load(response)["error"]
    assert (response.status, words in message) == (status, True), (response.status, message)


def answers_only_its_own_page() -> None:
    with serving("--host", "ferry.example") as server:
        listening: str = f"0100007F:{server.port:04X} 00000000:0000 0A"
        assert listening in Path("/proc/net/tcp").read_text()
        assert "default-src 'none'; script-src 'self';" in call(server, "GET", "/").headers["Content-Security-Policy"]
        assert call(server, "GET", "/", Host="ferry.example").status == 200
        expect_refusal(call(server, "GET", "/", Host=f"other.example:{server.port}"), 403, "--host")
        for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
            expect_refusal(call(server, "POST", "/files", Origin=origin), 403, "only its own page")
        expect_refusal(call(server, "GET", "/../Package.swift"), 404, "no such page")
        expect_refusal(call(server, "POST", "/survey", b"[]"), 400, "not the page's")


def keeps_files_to_their_owner() -> None:
    with serving() as server:
        name: str = "%22%3E%3Cb%3E%0D%0ASet-Cookie:%20a=b.gpx"
        first, second = upload(server, RIDE, name), upload(server, RIDE)
        assert first != second and min(len(first), len(second)) > 20
        expect_refusal(call(server, "GET", f"/files/{first}"), 404, "no such result")
        assert "no longer has" in outcome(server, "/survey", first[:-1] + "_")["error"]
        result = call(server, "GET", "/files/" + outcome(server, "/convert", first, type="svg")["result"]["file"]["id"])
        assert result.headers["Content-Disposition"].startswith("attachment;")
        assert (result.headers["Set-Cookie"], result.headers["X-Content-Type-Options"]) == (None, "nosniff")
        assert "sandbox" in result.headers["Content-Security-Policy"]


def leaves_nothing_on_disk() -> None:
    with serving("--idle-seconds", "2") as server:
        outcome(server, "/convert", upload(server, long_track(20_000)), type="kml")
        assert server.files()
        wait_until(lambda: not server.files(), "the idle files are gone")
        upload(server, RIDE)
        server.process.kill()
        server.process.wait()
        assert not list(server.folder.iterdir())


def states_its_limits() -> None:
    megabyte: bytes = b"x" * 1_000_000
    with serving("--file-mb", "1", "--total-mb", "2", "--files", "3") as server:
        expect_refusal(call(server, "POST", "/files", Content_Length="1000001"), 413, "1 MB at most")
        expect_refusal(call(server, "POST", "/files", iter([megabyte, b"x"])), 413, "1 MB at most")
        wait_until(lambda: not server.files(), "the refused file is gone")
        kept: list[str] = [upload(server, megabyte), upload(server, megabyte)]
        expect_refusal(call(server, "POST", "/files", b"x"), 507, "2 MB at most")
        wait_until(lambda: len(server.files()) == 2, "the refused file is gone")
        upload(server, b"")
        expect_refusal(call(server, "POST", "/files"), 507, "3 files at most")
        call(server, "DELETE", f"/files/{kept[0]}").read()
        upload(server, RIDE)


def ends_long_work() -> None:
    order: dict[str, object] = {"type": "ics", "edits": ["expand=2025-01-01"]}
    with serving("--work-seconds", "1") as server:
        assert "1 seconds" in outcome(server, "/rehearse", upload(server, ENDLESS, "a.ics"), **order)["error"]
    with serving("--jobs", "1") as server:
        file: str = upload(server, ENDLESS, "a.ics")
        running: HTTPResponse = start(server, "/rehearse", file, **order)
        assert "progress" in json.loads(running.readline())
        expect_refusal(start(server, "/survey", file), 503, "busy")
        # The response holds the last reference to its connection.
        running.close()
        wait_until(lambda: start(server, "/survey", file).status == 200, "the work of a closed connection has ended")


def serves_beside_stalled_uploads() -> None:
    with serving() as server:
        stalled: list[socket.socket] = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(50)]
        for connection in stalled:
            connection.sendall(b"POST /files HTTP/1.1\r\nHost: localhost\r\nContent-Length: 200000000\r\n\r\n<gpx")
        wait_until(lambda: len(server.files()) == len(stalled), "the uploads have started")
        track: bytes = long_track(1_000_000)
        assert len(track) >= 100_000_000
        result = outcome(server, "/convert", upload(server, track), type="kml")["result"]["file"]
        assert call(server, "GET", f"/files/{result['id']}").read().count(b"<when>") == 1_000_000
    with serving("--stall-seconds", "1") as server, socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /files HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n<gpx")
        assert connection.recv(1) == b""
        wait_until(lambda: not server.files(), "the stalled upload is gone")


if __name__ == "__main__":
    for test in (
        *(answers_only_its_own_page, keeps_files_to_their_owner, leaves_nothing_on_disk, states_its_limits),
        *(ends_long_work, serves_beside_stalled_uploads),
    ):
        test()
        print(f"passed: the server {test.__name__.replace('_', ' ')}", flush=True)
