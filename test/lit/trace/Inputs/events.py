"""Checks what holds for every trace, and lists its events for FileCheck, in order of task."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Event = dict[str, Any]
TICK_NS = 1000  # A GPU's events are no finer.


def begin(event: Event) -> int:
    return int(round(event["ts"] * 1000))


def end(event: Event) -> int:
    return begin(event) + int(round(event["dur"] * 1000))


def check_tracks(slices: list[Event], named: set[tuple[int, int]]) -> None:
    """Viewers drop slices that neither nest nor follow each other."""
    open_on: dict[tuple[int, int], list[Event]] = defaultdict(list)
    for event in sorted(slices, key=lambda each: (begin(each), -end(each))):
        track = (event["pid"], event["tid"])
        assert track in named, event
        if event["dur"] == 0:
            continue
        stack = open_on[track]
        while stack and end(stack[-1]) <= begin(event):
            stack.pop()
        assert not stack or (event["pid"] == 1 and end(event) <= end(stack[-1])), event
        stack.append(event)


def slice_at(point: Event, slices: list[Event]) -> Event:
    around = [
        each
        for each in slices
        if each["tid"] == point["tid"] and begin(each) <= begin(point) <= end(each)
    ]
    return min(around, key=lambda each: each["dur"])


def describe(event: Event) -> str:
    arguments = dict(event["args"])
    if "file" in arguments:
        arguments["file"] = Path(arguments["file"]).name
    for item in arguments.get("items", []):
        del item["address"]
    if "--facts" not in sys.argv:  # They differ between devices.
        for key in ("teams", "threads", "registers", "resident", "waited", "because", "ahead"):
            arguments.pop(key, None)
    if "data" in arguments:
        arguments["data"] = [last - first for first, last in arguments["data"]]
    text = " ".join(f"{key}={json.dumps(value)}" for key, value in arguments.items())
    return f"{event.get('cat', 'about')} {json.dumps(event['name'])} {text};"


def print_kernels(slices: list[Event]) -> None:
    by_line: dict[int, list[Event]] = defaultdict(list)
    for each in slices:
        if each["cat"] == "kernel":
            by_line[each["args"]["line"]].append(each)
    for line, kernels in sorted(by_line.items()):
        replayed = sum("replayed" in each["args"] for each in kernels)
        shortest = int(min(each["dur"] for each in kernels))
        print(f"line {line}: {len(kernels)} kernels, {replayed} replayed, at least {shortest} us;")


def main() -> None:
    events = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["traceEvents"]
    assert events[0]["name"] == "sluice_trace"
    slices = [each for each in events if each["ph"] == "X"]
    check_tracks(slices, {(e["pid"], e["tid"]) for e in events if e["name"] == "thread_name"})
    if "--count" in sys.argv:
        print(sum(each["cat"] == "kernel" for each in slices), "kernels")
        return
    print(*(describe(each) for each in events if each["name"].startswith("sluice_")), sep="\n")
    if "--kernels" in sys.argv:
        print_kernels(slices)
        return
    timed = [each for each in events if each["ph"] in "Xi"]
    timed.sort(key=lambda each: (each["args"].get("task", 1e9), each["pid"], each["ts"]))
    print(*map(describe, timed), sep="\n")
    tails = {each["id"]: each for each in events if each["ph"] == "s"}
    arrows = []
    for head in (each for each in events if each["ph"] == "f"):
        first, second = slice_at(tails.pop(head["id"]), slices), slice_at(head, slices)
        assert first["cat"] == "create" or end(first) <= begin(second) + TICK_NS, (first, second)
        arrows.append((first["args"]["task"], second["args"]["task"], first["cat"], second["cat"]))
    assert not tails
    for arrow in sorted(arrows):
        print("arrow {} -> {}: {} to {};".format(*arrow))


main()
