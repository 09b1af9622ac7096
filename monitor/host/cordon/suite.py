"""`cordon test`."""

import argparse
import difflib
import os
import re
import sys
import tempfile
import time
from typing import Any, NamedTuple
from xml.etree import ElementTree

from . import FINDING, Failure, boards, build, cases, progress, running, tools
from .cases import Case
from .files import Files
from .session import Session
from .streams import Streams


MOST_OUTPUT = 4 << 20  # or twice what is expected


class Result(NamedTuple):
    case: Case
    faults: list[str]
    out: str = ""
    err: str = ""
    seconds: float = 0
    status: int | None = None
    findings: list[dict[str, Any]] = []

    @property
    def verdict(self) -> str:
        return "failed" if self.faults else "skipped" if self.case.skipped else "passed"


def as_saved(text: bytes) -> list[str]:
    """Expected output may have been saved by any editor."""
    return (
        text.decode("utf-8-sig", "backslashreplace").replace("\r\n", "\n").rstrip("\n").split("\n")
    )


def differences(wanted: list[str], rows: list[str], is_typed: bool = False) -> list[str]:
    """Shown from just before the first, however far down that is."""
    if is_typed:
        wanted = [
            row if row == text.rstrip() else text for text, row in zip(wanted, rows)
        ] + wanted[len(rows) :]
    if wanted == rows:
        return []
    pairs = enumerate(zip(wanted, rows))
    first = next((n for n, (a, b) in pairs if a != b), min(len(wanted), len(rows)))
    window = slice(max(first - 3, 0), first + 200)
    shown = list(difflib.unified_diff(wanted[window], rows[window]))[3:20]
    is_spacing = "\n".join(wanted).split() == "\n".join(rows).split()
    cause = ", only in its spaces or line ends" * is_spacing
    title = f"the output differs at line {first + 1}{cause} (- expected, + got)"
    return ["\n".join([title, *(row[:200] for row in shown)])]


def judge(case: Case, session: Session, output: bytes) -> list[str]:
    faults = []
    names = [{finding["code"].lower(), finding["kind"]} for finding in session.findings]
    for wanted in case.findings:
        if not any(wanted in pair for pair in names):
            faults.append(f"expected {wanted}, which was not found")
    for finding, pair in zip(session.findings, names):
        if not pair & set(case.findings):
            faults.append(f"unexpected {finding['kind']}")

    status = case.status if case.status is not None else FINDING if case.findings else 0
    if session.status != status and not faults:
        faults.append(f"expected status {status}, and got {session.status}")

    sites = set()
    for finding in session.findings:
        for role in {site["role"] for site in finding["sites"]}:
            frames = [site for site in finding["sites"] if site["role"] == role]
            sites.add((role, os.path.abspath(frames[0].get("file", "")), frames[0].get("line")))
    for role, path, line in case.lines if not faults else []:
        if (role, os.path.abspath(path), line) not in sites:
            faults.append(f"expected `{role}` at {path}:{line}")

    if case.output is not None:
        faults += differences(as_saved(case.output), as_saved(output), case.is_output_typed)
    return faults


def run_case(case: Case) -> Result:
    if case.problem or case.skipped:
        return Result(case, [case.problem] if case.problem else [])
    started = time.monotonic()
    if case.chosen.max_output is None:
        case.chosen.max_output = max(MOST_OUTPUT, 2 * len(case.output or b""))
    data = case.chosen.files_folder or os.path.dirname(case.files[0])
    status, findings = None, []
    with tempfile.TemporaryFile() as given, tempfile.TemporaryDirectory(
        prefix="cordon-"
    ) as scratch:
        given.write(case.given)
        given.seek(0)
        streams = Streams(given.fileno())
        try:
            files = Files(lambda: cases.copy_data(data, scratch))
            session = running.run_program(case.chosen, streams, files)
            status, findings = session.status, session.findings
            faults = judge(case, session, bytes(streams.kept[1]))
        except Failure as failure:
            faults = [str(failure)]
    out, err = (streams.kept[stream][-16384:].decode(errors="replace") for stream in (1, 2))
    return Result(case, faults, out, err, time.monotonic() - started, status, findings)


def as_text(text: str) -> str:
    """Spells out what XML cannot hold, and what a terminal would obey."""
    return re.sub(
        "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]",
        lambda found: found[0].encode("unicode_escape").decode(),
        text,
    )


def write_junit(path: str, name: str, results: list[Result]) -> None:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=as_text(name), tests=str(len(results)))
    suite.set("failures", str(sum(bool(result.faults) for result in results)))
    suite.set("skipped", str(sum(result.case.skipped for result in results)))
    for result in results:
        node = ElementTree.SubElement(suite, "testcase", name=as_text(result.case.name))
        node.attrib.update(classname=as_text(name), time=f"{result.seconds:.3f}")
        if result.faults:
            text = as_text("\n".join(result.faults))
            ElementTree.SubElement(node, "failure", message=text.split("\n")[0]).text = text
        elif result.case.skipped:
            ElementTree.SubElement(node, "skipped")
        ElementTree.SubElement(node, "system-out").text = as_text(result.out)
        ElementTree.SubElement(node, "system-err").text = as_text(result.err)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def write_json(path: str, board: str, results: list[Result]) -> None:
    programs = [
        {
            "name": result.case.name,
            "result": result.verdict,
            "checks": result.case.chosen.checks,
            "faults": result.faults,
            "status": result.status,
            "findings": result.findings,
            "stdout": result.out,
            "stderr": result.err,
        }
        for result in results
    ]
    running.write_json(path, "cordon-test", {"board": board, "programs": programs})


def run_folder(chosen: argparse.Namespace) -> int:
    boards.load(chosen.board)
    build.check_sources(chosen.shared)
    running.check_folder(chosen.files_folder)
    for tool in ("arm-none-eabi-gcc", "qemu-system-arm"):
        tools.find(tool)
    vars(chosen).update(port=None, gdb=False, record=None)
    programs = cases.programs(chosen.folder, chosen.shared)
    found = [case for files in programs for case in cases.load(chosen.folder, files, chosen)]
    beside = [cases.file_beside(case, chosen.folder, s) for case in found for s in (".in", ".out")]
    tools.check_output_paths([chosen.junit, chosen.json], beside)
    if all(case.skipped for case in found):
        raise Failure(f"{chosen.folder} has no C or C++ program to run on {chosen.board}")

    results: list[Result] = []
    for result in progress.in_parallel(run_case, found, chosen.jobs):
        results.append(result)
        word = {"failed": "FAIL", "skipped": "skip", "passed": "ok"}[result.verdict]
        details = "\n".join([*result.faults, result.err] if result.faults else []).splitlines()
        print(as_text(f"[{len(results)}/{len(found)}] {word:<4} {result.case.name}"))
        sys.stdout.writelines(f"    {as_text(row)}\n" for row in details)
        sys.stdout.flush()
    if chosen.junit:
        write_junit(chosen.junit, chosen.folder, results)
    if chosen.json:
        write_json(chosen.json, chosen.board, results)
    failed, skipped = (sum(r.verdict == word for r in results) for word in ("failed", "skipped"))
    counts = f"{len(results) - failed - skipped} passed, {failed} failed"
    print(counts + (f", {skipped} skipped" if skipped else ""))
    return FINDING if failed else 0
