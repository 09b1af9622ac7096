"""--html, in a browser. The oracle for its map is the target's own dump."""
import re

import pytest
from browser import Browser
from selenium.webdriver import Keys
from support import TESTS, cordon

# Each dump follows an allocation on a line of its own, by which the test finds its event.
LOOK = (
    "void *volatile seen[9]; int looks;\n#define LOOK (seen[looks++] = malloc(999), "
    "cordon_dump())\n"
)
RUNS = {
    "churn": """void *kept[16] = {0};
        for (int i = 1; i <= 240; i++) {
            int at = rand() % 16;
            if (i % 3) { free(kept[at]); kept[at] = malloc(rand() % 300); }
            else kept[at] = realloc(kept[at], 1 + rand() % 500);
            if (i % 80 == 0) LOOK;
        }
        for (int i = 0; i < 16; i++) free(kept[i]);""",
    "leak": "for (int i = 1; i <= 30; i++) { *(void **)malloc(24) = malloc(8); "
    "if (i % 10 == 0) LOOK; }",
    "stale": "char *p = malloc(20); LOOK;\nfree(p); LOOK; free(aligned_alloc(256, 3000)); "
    "LOOK;\nreturn p[3];",
}


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def page(chromium, tmp_path):
    def make(*words, command="run", width=1250, **more):
        chromium.done = cordon(command, "--html", tmp_path / "page.html", *words, **more)
        chromium.open(tmp_path / "page.html", width)
        return chromium

    yield make
    chromium.check()


def moments_of_looks(browser):
    script = """const slider = document.getElementById("moment"), found = [];
        for (let moment = 1; moment <= slider.max; moment++) {
            slider.value = moment; slider.dispatchEvent(new Event("input"));
            const text = document.getElementById("event").textContent;
            if (/^(999|1,00[04]) bytes at \\w+allocated/.test(text))
                found.push(moment);
        }
        return found;"""
    return browser.execute_script(script)


@pytest.mark.parametrize(
    "name, options",
    [
        ("churn", ["--quarantine=2K"]),
        ("churn", ["--heap=fast"]),
        ("churn", ["--heap=segregated"]),
        ("leak", ["--board=microbit"]),
        ("stale", ["--frames=3"]),
    ],
)
def test_the_map_is_what_dump_drew(name, options, page, program):
    browser = page(*options, program(RUNS[name], LOOK))
    dumps, moments = browser.done.out.split(" a cell")[1:], moments_of_looks(browser)
    assert len(dumps) == len(moments) == 3
    for dump, moment in zip(dumps, moments):
        browser.scrub(moment)
        assert browser.texts(".row") == [
            row.replace(" ", "") for row in re.findall(r"(?m)^0x.*", dump)
        ]
        totals = re.findall(r"(allocated|quarantined|reusable) +([\d,]+)", dump)
        shown = browser.one("#totals").text.replace(",", "")
        assert re.findall(r"(allocated|quarantined|reusable) (\d+)", shown) == totals


def test_a_finding_opens_at_its_block_and_its_life(page):
    browser = page(TESTS / "examples/list.c", width=360)
    assert re.search(r"(?s)use-after-free.*total \+= node->value", browser.one("#finding").text)
    life = (
        r"(?s)allocated, event 2.*list_push.*malloc.*main.*freed, event 3.*list_pop.*free\(head\)"
    )
    assert re.search(life, browser.one("#life").text)
    assert set("".join(browser.texts(".cell.picked"))) == set("[~")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_keys_alone_step_pick_and_play(page, program):
    browser = page("--quarantine=0", program("free(malloc(8)); free(malloc(8));"))
    browser.one("#moment").send_keys(Keys.HOME, Keys.RIGHT)
    browser.one("#map").send_keys(Keys.RIGHT)
    assert browser.texts("#life button") == [
        "allocated, event 1",
        "freed, event 2",
        "evicted, event 3",
        "reused, event 4",
    ]
    browser.one("#life-reused").send_keys(Keys.ENTER)
    assert (browser.moment, browser.switch_to.active_element.text) == (4, "reused, event 4")
    browser.one("body").send_keys(",,.")
    assert browser.moment == 3
    browser.one("body").send_keys("p")
    assert browser.one("#play").text == "Pause"


def test_arrows_lost_blocks_and_holders(page, program):
    body = """void **big = malloc(500); free(big);
        head = calloc(1, 12);
        *head = calloc(1, 16);
        *(void **)calloc(1, 20) = calloc(1, 28);"""
    browser = page(program(body, "void **head;"))
    assert browser.texts("svg .global title") == ["head"] and len(browser.all(".arrow")) == 3
    assert sorted(browser.texts("svg .lost text:last-child")) == ["20 bytes LOST", "28 bytes LOST"]
    rows = [row.text.rsplit(":", 1)[1] for row in browser.all("#sites tr")]
    assert rows == ["4 28 1 0", "4 20 1 0", "3 16 1 0", "2 12 1 0", "1 0 0 500"]


MANAGERS = """static char pool[4][32]; cordon_pool(pool, sizeof pool);
    cordon_pool_take(pool[1], 32); cordon_pool_take(pool[2], 32); cordon_pool_give(pool[1]);
    void *arena = cordon_arena(0); cordon_alloc(arena, 100); cordon_reset(arena); \
    cordon_alloc(arena, 24);
    static const struct cordon_type type = {40};
    void *counted = 0; CORDON_RC_SET(counted, cordon_rc_new(&type)); CORDON_RC_SET(counted, NULL);
    cordon_gc_new(&type); cordon_gc_collect_young(); cordon_gc_new(&type);"""


def test_each_manager_has_its_map(page, program):
    browser = page("--leaks=none", program(MANAGERS))
    held = {}
    for button in browser.all("#spaces button"):
        button.click()
        held[button.text] = re.findall(r"ed (\d+)", browser.one("#totals").text)
    assert held == {
        "pool": ["32", "0"],
        "arena": ["40", "0"],
        "refcount": ["0", "64"],
        "gc": ["48", "0"],
    }


def test_the_monitor_and_the_malloc_lab_write_one_too(page, write):
    script = "a = malloc 24\nb = malloc 40\nfree a\nread a\ndump\n"
    browser = page(command="monitor", given=script)
    assert browser.texts(".row") == [
        re.search(r"(?m)^0x\w+ .*", browser.done.out)[0].replace(" ", "")
    ]
    assert re.search(r"(?s)allocated.*command 1.*freed.*command 3", browser.one("#life").text)
    browser = page(command="monitor", given="lab use-after-free\n")
    assert re.search(r"allocated 40\s*~ quarantined 0", browser.one("#totals").text)
    browser = page(write("t.rep", "a 0 100\na 1 200\nf 0\n"), command="replay")
    assert browser.moment == 3 and "the trace's line 3" in browser.one("#event").text
    assert "allocated 200" in browser.one("#totals").text


def test_text_stays_text_and_nothing_is_fetched(page, write):
    markup = "</script><img src=x onerror=alert(1)> @SCRIPT@ <!--"
    browser = page(
        write("<b>&.c", f"#include <stdlib.h>\nint main() {{ free(malloc(1)); }} // {markup}")
    )
    assert markup in browser.one("#event").text and "<b>&.c" in browser.one("h1").text
    assert not browser.all("img, [src], [href]")


def test_a_run_past_the_limit_says_what_it_left_out(page, program):
    body = (
        "for (int i = 0; i < 100; i++) free(malloc(8)); char *p = malloc(77); free(p); return *p;"
    )
    browser = page("-Wl,--defsym=cordon_most_events=50", program(body))
    assert "leaves out 152 events" in browser.one("#left-out").text
    assert "77 bytes" in browser.one("#life").text and browser.done.returncode == 99


def test_the_page_is_written_when_the_fuse_blows_and_does_not_burn_it(page, program):
    source = program('for (int i = 0; i < 500; i++) free(malloc(8)); for (puts("done");;) {}')
    browser = page("--max-steps=6e5", source)
    assert (browser.done.returncode, browser.done.out, browser.moment) == (124, "done\n", 1000)
