"""Draws live bytes against the heap's size, one panel for each run."""

import os
from xml.etree import ElementTree

from .replaying import Run
from .suite import as_text

WIDTH, HEIGHT, LEFT, TOP, PANEL = 640, 140, 90, 30, 200
SERIES = ((2, "heap size", "#9db8d9"), (1, "live bytes", "#2e7d32"))


def add(
    parent: ElementTree.Element, tag: str, text: str = "", **values: object
) -> ElementTree.Element:
    named = {name.replace("_", "-"): str(value) for name, value in values.items()}
    element = ElementTree.SubElement(parent, tag, named)
    element.text = as_text(text)
    return element


def draw(panel: ElementTree.Element, run: Run) -> None:
    highest = max([sample[2] for sample in run.samples] + [1])
    outcome = "failed" if run.reason else f"utilisation {run.utilisation:.1%}"
    add(panel, "text", f"{os.path.basename(run.trace)}, {run.manager}: {outcome}", y=-8)
    for place, (column, name, colour) in enumerate(SERIES):
        points = [
            (sample[0] / run.requests * WIDTH, HEIGHT - sample[column] / highest * HEIGHT)
            for sample in run.samples
        ]
        outline = [(0, HEIGHT), *points, (points[-1][0] if points else 0, HEIGHT)]
        add(panel, "polygon", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in outline), fill=colour)
        add(panel, "rect", x=WIDTH - 190 + 100 * place, y=-18, width=10, height=10, fill=colour)
        add(panel, "text", name, x=WIDTH - 175 + 100 * place, y=-8)
    add(panel, "path", d=f"M0,0V{HEIGHT}H{WIDTH}", fill="none", stroke="black")
    add(panel, "text", f"{highest} B", x=-6, y=10, text_anchor="end")
    add(panel, "text", "0", x=-6, y=HEIGHT, text_anchor="end")
    add(panel, "text", f"{run.requests} requests", x=WIDTH, y=HEIGHT + 16, text_anchor="end")


def write(path: str, runs: list[Run]) -> None:
    size = {"width": str(LEFT + WIDTH + 20), "height": str(PANEL * len(runs))}
    root = ElementTree.Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    root.set("style", "font: 12px sans-serif")
    add(root, "rect", width="100%", height="100%", fill="white")
    for index, run in enumerate(runs):
        draw(add(root, "g", transform=f"translate({LEFT},{TOP + index * PANEL})"), run)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
