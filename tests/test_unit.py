"""The host tests in unit/, one process each."""

import re

import pytest
from support import ROOT, TESTS, succeed

SUFFIXES = {
    "TEST": [""],
    "MANAGER": ["_conforms", "_follows_the_model"],
    "INTERRUPTED": ["_is_safe_in_interrupts"],
}
NAMES = [
    name + suffix
    for path in sorted((TESTS / "unit").glob("*.c"))
    for macro, name in re.findall(r"(?m)^(TEST|MANAGER|INTERRUPTED)\((\w+)", path.read_text())
    for suffix in SUFFIXES[macro]
]


@pytest.mark.parametrize("name", NAMES)
def test_on_the_host(name):
    for core in ("m3", "m0"):
        succeed(ROOT / "build/host" / core / "unit", name)
