"""A reviewer that tests the sandbox, in the way that the reviewed file's first line says."""

import os
import socket
import time
from collections.abc import Callable

from componentize_py_types import Err
from wit.exports.squad.plugin_v0_1 import Review, review
from wit.exports.squad.plugin_v0_1.review import Finding, Rule, Severity
from wit.imports.squad.plugin_v0_1.types import ChangedFile, Position, Span


@review.guest
class Reviewer(Review):
    def review(self, file: ChangedFile, text: str) -> list[Finding]:
        match text.splitlines():
            case ["look", address, path]:
                return [report(look(address, path))]
            case ["sleep"]:
                time.sleep(3600)
            case ["loop"]:
                while True:
                    pass
            case ["hoard"]:
                return [report(str(len([bytearray(1 << 20) for _ in range(512)])))]
            case ["fail"]:
                raise Err("As ordered")
        return []

    def rules(self) -> list[Rule]:
        return []


def look(address: str, path: str) -> str:
    print("Noise", flush=True)
    host, port = address.split(":")
    attempts: dict[str, Callable[[], object]] = {
        "the file": lambda: os.stat(path),
        "the root": lambda: os.listdir("/"),
        "its folder": lambda: os.listdir("."),
        "a variable": lambda: os.environ["CANARY"],
        "the network": lambda: socket.socket().connect((host, int(port))),
    }
    return ", ".join(name for name, attempt in attempts.items() if succeeds(attempt)) or "nothing"


def succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, KeyError):
        return False
    return True


def report(seen: str) -> Finding:
    span = Span(Position(1, 0), Position(1, 1))
    title = f"Saw: {seen}"
    return Finding("probe", "design", Severity.NIT, span, title, "", None, False, False, None, [])
