"""A reviewer that flags a JSON or TOML file that parsed before the change, and no longer does."""

import json
import re
import tomllib

from wit.exports.squad.plugin_v0_1 import Review, review
from wit.exports.squad.plugin_v0_1.review import Finding, Rule, Severity
from wit.imports.squad.plugin_v0_1 import repo
from wit.imports.squad.plugin_v0_1.types import ChangedFile, Position, Span, Status

RULE = Rule(
    id="broken-data-file",
    class_="syntax-error",
    severity=Severity.MUST_FIX,
    language="",
    title="This file no longer parses",
    explanation="Whatever loads it will fail.",
    bad='{"retries": 3,}',
    good='{"retries": 3}',
    has_fix=False,
    skips_tests=False,
)


@review.guest
class Reviewer(Review):
    def review(self, file: ChangedFile, text: str) -> list[Finding]:
        problem = first_problem(file.path, text)
        if problem is None or file.status == Status.DELETED:
            return []
        # Some files, such as a tsconfig.json with comments, never were strict JSON.
        before = repo.read(file.old_path or file.path, repo.Side.OLD)
        if before is None or first_problem(file.path, before):
            return []
        return [
            Finding(
                rule=RULE.id,
                class_=RULE.class_,
                severity=RULE.severity,
                span=span_of(problem, text),
                title=RULE.title,
                detail=problem,
                fix=None,
                secret=False,
                # A parser may notice a missing comma only on the next, untouched line.
                caused_by_change=True,
                subject=None,
                related=[],
            )
        ]

    def rules(self) -> list[Rule]:
        return [RULE]


def first_problem(path: str, text: str) -> str | None:
    try:
        if path.endswith(".json"):
            json.loads(text)
        elif path.endswith(".toml"):
            tomllib.loads(text)
    except ValueError as error:
        return str(error)
    return None


def span_of(problem: str, text: str) -> Span:
    """The line that the message names, or else the last."""
    lines = text.removesuffix("\n").split("\n")
    named = re.search(r"line (\d+)", problem)
    line = min(int(named[1]), len(lines)) if named else len(lines)
    # Columns count UTF-8 bytes.
    return Span(Position(line, 0), Position(line, len(lines[line - 1].encode())))
