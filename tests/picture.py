"""Draws a real `dump` as docs/dump.svg: /usr/bin/python3 tests/picture.py > docs/dump.svg"""

import re
from xml.sax.saxutils import escape

from support import monitor

SCRIPT = """config quarantine 400
a = malloc 100
b = malloc 200
c = malloc 60
d = malloc 150
e = malloc 24
f = malloc 120
g = malloc 80
free b
free d
free f
config color on
dump
"""
COLOURS = {"42": "#5cb85c", "43": "#e6c23c", "44": "#4a7fd0"}
WIDTH, HEIGHT = 8.4, 19


def picture():
    rows = ["cordon> dump", *monitor(SCRIPT).out.partition("color on\n")[2].splitlines()]
    parts = []
    for number, row in enumerate(rows):
        column, y = 0, 10 + number * HEIGHT
        for colour, text in re.findall(r"(?:\x1b\[(?:\d+;)?(\d+)m|^)([^\x1b]+)", row):
            x, width = 10 + column * WIDTH, len(text) * WIDTH
            if colour in COLOURS:
                box = f'x="{x:.1f}" y="{y}" width="{width:.1f}" height="{HEIGHT - 1}"'
                parts.append(f'<rect {box} fill="{COLOURS[colour]}"/>')
            ink = "#111" if colour in COLOURS else "#ddd"
            place = f'x="{x:.1f}" y="{y + 14}" textLength="{width:.1f}" fill="{ink}"'
            parts.append(f'<text {place} xml:space="preserve">{escape(text)}</text>')
            column += len(text)
    size = f'width="{20 + 77 * WIDTH:.0f}" height="{20 + len(rows) * HEIGHT}"'
    font = 'font-family="DejaVu Sans Mono, monospace" font-size="14"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    return "\n".join(
        [head, '<rect width="100%" height="100%" fill="#1e1e1e"/>', *parts, "</svg>\n"]
    )


if __name__ == "__main__":
    print(picture(), end="")
