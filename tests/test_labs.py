"""The labs: each lesson, and the known answers of `link`, `refcount` and `minor`."""

import re

import pytest
from support import monitor

LESSONS = {
    "use-after-free": ["E3060", ": 0x63 (99)"],
    "double-free": ["E3061", "E3060"],
    "overflow": ["E3062", "E3063", ": 0x07 (7)"],
    "churn": ["1000 rounds moved the bump pointer by 0 bytes", "by 40 bytes"],
    "leak": ["out of memory", "memory-leak: 600 bytes in 6 blocks"],
    "uninitialised": ["cell 0  00000101", "cell 0  ????????", "0000????", "E3065", "yes"],
    "fragmentation": [
        "296 of 1024 bytes are free, and the largest hole is 144",
        "720 bytes in 1 block",
        "g = malloc 300\nnote: out of memory",
        "> compact",
        ": 0x2a (42)",
        "g = malloc 300\ng = 0x2",
    ],
    "arena": ["holds 2, in arena memory", "E3060", "holds 2, in guarded memory"],
    "refcount": ["memory-leak", "the heap is empty", "refused"],
    "minor": ["32 bytes were copied", "dangling", "refused"],
    "tasks": [
        " 150\nthe channel holds 0",
        "E3069",
        "producer                waiting",
        "(42)",
        "starts again",
        "it ran out of memory",
    ],
    "link": ["inside an instruction", "through the slot"],
}


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_leaves_the_students_heap_alone(name, board):
    look = "stats\nblocks\nconfig\nhexdump a 64\n"
    script = f"config quarantine 99\na = malloc 30\nfree a\n{look}lab {name}\n{look}"
    done = monitor(script, "--board", board)
    assert (done.returncode, done.err) == (0, "")
    before, lesson, after = re.fullmatch(
        r"(?s).*?(manager .*)(lab .*?: .*)(manager .*)", done.out
    ).groups()
    assert before == after and re.search("(?s)" + ".*".join(map(re.escape, LESSONS[name])), lesson)
    assert name != "leak" or lesson.endswith("`explain E3064` says more\n")


def test_lab_lists_them_and_says_when_there_is_no_room():
    done = monitor("lab\nmalloc 8900\nlab churn\n", "--board", "microbit")
    assert re.findall(r"(?m)^([\w-]+) +[A-Z].*\?$", done.out) == list(LESSONS)
    assert done.returncode == 125 and "no room" in done.err


def workshop(lab, commands):
    """What the commands print and the state after them, on one line."""
    done = monitor("".join(f"lab {lab} {c}\n" for c in [*commands.split("; "), "show"] if c))
    assert done.err == ""
    return " ".join(done.out.split())


CYCLE = "new X Y; r = X; X.next = Y; Y.next = X"
SHARED = "new P C; r = P; P.a = C; P.b = C; t = C"
ANSWERS = [
    ("link", "", ["main 0x1000 scratch 0x2004 inc 0x1010 counter 0x2008 scratch 0x200c"]),
    ("link", "", ["= 12, bytes 0c 00", "= 0x200c, bytes 0c 20 00 00", "= -20, bytes ec ff"]),
    ("link", "step", ["to 0x1010 the", "to 0x1000 A", "span 24", "span 16", "36 section bytes"]),
    ("link", "addend 1 0; step", ["0x1012, inside an instruction", "= 14,"]),
    ("link", "bases 0x4000 0x5000", ["= 12,", "= 0x500c,", "= -20,"]),
    ("link", "size A.text 20; align B.text 16", ["B.text 0x1020", "= 28,", "= -36,"]),
    (
        "link",
        "import inc 0x7010; step",
        ["through the slot at 0x2010 to 0x7010", "[0x2010]=0x7010"],
    ),
    ("refcount", SHARED, ["P count 1", "C count 3"]),
    ("refcount", SHARED + "; r = null", ["P count 0 queued", "C count 3"]),
    ("refcount", SHARED + "; r = null; process", ["released: 2", "released: 1", "t>C C count 1$"]),
    ("refcount", SHARED + "; r = null; process; t = null; process", ["the heap is empty"]),
    ("refcount", "new C; t = C; t = t; process", ["^roots r>- s>- t>C C count 1$"]),
    ("refcount", CYCLE + "; validate", ["every count is right", "X count 2", "Y count 1"]),
    ("refcount", CYCLE + "; r = null; validate", ["leak", "X count 1 next>Y Y count 1 next>X"]),
    ("refcount", CYCLE + "; r = null; sweep", ["the heap is empty"]),
    ("refcount", CYCLE + "; Y.next = null; r = null; process all", ["the heap is empty"]),
    ("refcount", "new L; r = L; L.next = L; r = null; process all", ["L count 1 next>L"]),
    (
        "refcount",
        CYCLE + "; new Z W; Y.a = Z; Z.next = W; r = null; process all",
        ["X count 1", "Y count 1", "Z count 1", "W count 1"],
    ),
    ("minor", "O.p = A", ["O@800 p=104 young A@104 next=120 B@120 U@136 remembered (800,0)$"]),
    (
        "minor",
        "O.p = A; collect",
        ["32 bytes", "p=200 young A@200 next=216 B@216 remembered (800,0)$"],
    ),
    ("minor", "poke O.p A; collect; validate", ["dangling", "O@800 p=104 young empty"]),
    ("minor", "O.p = A; collect; O.p = null; collect", ["young empty remembered empty"]),
    ("minor", "O.p = A; collect; collect", ["young A@304 next=320 B@320"]),
    ("minor", "O.p = A; O.q = A; collect", ["32 bytes", "p=200 q=200"]),
    ("minor", "O.p = A; old D; D.p = U; collect", ["48 bytes", "U@"]),
    ("minor", "O.p = A; pin A; collect", ["A@104 next=200", "young B@200 remembered (104,0)$"]),
]


@pytest.mark.parametrize("lab, commands, answers", ANSWERS)
def test_known_answers(lab, commands, answers):
    pattern = ".*".join(map(re.escape, answers)).replace(r"\$", "$").replace(r"\^", "^")
    assert re.search(pattern, workshop(lab, commands))


@pytest.mark.parametrize(
    "lab, before, change, cause",
    [
        ("link", "addend 2 8", "align B.text 0x10000", "out of range"),
        ("link", "addend 2 8", "global main B.text", "duplicate"),
        ("link", "addend 2 8", "refer 1 missing", "undefined"),
        ("link", "addend 2 8", "bases 0x1000 0x1010", "overlap"),
        ("link", "addend 2 8", "size B.data 4", "outside its section"),
        ("refcount", "max 1; new C; r = C", "s = C", "maximum"),
        ("minor", "O.p = A; to-space 16", "collect", "do not fit"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(lab, before, change, cause):
    refusal, _, state = workshop(lab, f"{before}; {change}").partition("; nothing has changed ")
    assert refusal.startswith("refused: ") and cause in refusal and state == workshop(lab, before)
