"""Cordon's own tasks and channels."""
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BOARDS, TESTS, cordon

BEFORE = """struct cordon_channel *channel; char *volatile shared;
#define SPAWN(body, ...) cordon_spawn(body, 0, &(struct cordon_task_options){#body, __VA_ARGS__})
"""


@pytest.fixture
def tasks(program):
    def run(body, functions, *options, command="run", **more):
        source = program("channel = cordon_channel(2); " + body, BEFORE + "#line 50\n" + functions)
        done = cordon(command, *options, source, **more)
        done.kinds = re.findall(r"error\[\w+\] ([\w-]+)", done.err)
        return done

    return run


@pytest.mark.parametrize("board", BOARDS)
def test_the_programs(board):
    done = cordon("test", TESTS / "tasks", "--board", board, "--jobs=1", timeout=300)
    assert done.returncode == 0, done.out


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
def test_a_run_repeats_exactly_and_the_fuse_still_blows(board, tasks):
    letters = """int a(void *_) { for (volatile int i = 0;; i++) i % 999 || putchar('a'); }
        int b(void *_) { for (volatile int i = 0;; i++) i % 700 || putchar('b'); }"""
    options = ["--board", board, "--max-steps=3e6"]
    first, second = (tasks("SPAWN(a); cordon_join(SPAWN(b));", letters, *options) for _ in "12")
    assert first.returncode == 124 and first.out.count("ab") > 10 and first.out == second.out


@pytest.mark.parametrize(
    "use", ["*shared = 1;", "free(shared);", "cordon_yield(); shared = realloc(shared, 9);"]
)
def test_a_block_that_was_given_away_names_its_send(use, tasks):
    functions = f"""int giver(void *_) {{ char *p = shared = malloc(8);
        CORDON_SEND(channel, p);
        {use} return 0; }}"""
    done = tasks(
        "cordon_time_slice(999); SPAWN(giver); cordon_receive(channel); cordon_sleep(1);", functions
    )
    assert done.kinds == ["use-after-transfer"]
    assert re.search(r"(?s)access +giver +\S+:52.*sent +giver +\S+:51\n +in task `giver`", done.err)


def test_a_send_is_named_even_when_the_receiver_has_freed_the_block(tasks):
    functions = "int taker(void *_) { free(cordon_receive(channel)); return 0; }"
    body = """char *p = shared = malloc(8); CORDON_SEND(channel, p);
        cordon_join(SPAWN(taker)); free(shared);"""
    done = tasks(body, functions)
    assert done.kinds == ["use-after-transfer"] and re.search(r"sent +main +\S+:1\n", done.err)


def test_a_deadlock_names_each_task_and_the_monitor_lists_them(tasks):
    functions = "int reader(void *_) { shared = malloc(77); return !cordon_receive(channel); }"
    body = "cordon_join(SPAWN(reader, 2048));"
    done = tasks(body, functions, command="monitor", given="run\ntasks\nmalloc 8\nrun\n")
    assert done.kinds == ["deadlock"] * 2
    assert re.search(r"waits +main +\S+:1\n +waits +reader +\S+:50\n +in task `reader`", done.err)
    assert re.search(r"\nreader +waiting +\d\d\d? +2048 +77\n", done.out)


def test_a_deadlock_names_more_tasks_than_a_backtrace_has_frames(tasks):
    reader = "int reader(void *_) { return !cordon_receive(channel); }"
    done = tasks("for (int i = 0; i < 20; i++) SPAWN(reader, 512); reader(0);", reader)
    assert done.kinds == ["deadlock"] and done.err.count("in task `reader`") == 20


def test_the_clock_repeats_exactly_on_microbit(program):
    sleeper = """int sleeper(void *_) { unsigned hash = 0; struct timespec now;
        for (int i = 0; i < 300; i++, usleep(1))
            clock_gettime(CLOCK_MONOTONIC, &now), hash = hash * 31 + now.tv_nsec;
        return hash; }"""
    body = 'SPAWN(sleeper); printf("%d", cordon_join(SPAWN(sleeper)).value);'
    head = "#include <time.h>\n#include <unistd.h>\n"
    source = program(body, BEFORE + head + sleeper)
    with ThreadPoolExecutor(6) as pool:  # a busy host is what would make them differ
        runs = list(pool.map(lambda _: cordon("run", "--board=microbit", source), range(6)))
    assert runs[0].out and {run.out for run in runs} == {runs[0].out}


def test_a_long_memset_does_not_keep_the_others_from_their_turn(tasks):
    filler = """int rounds; char row[100000];
        int filler(void *_) { for (;; rounds++) memset(row, rounds, sizeof row); }"""
    assert tasks("SPAWN(filler); cordon_yield(); return rounds;", filler).returncode <= 1


NODE = "struct node { struct node *next; }; CORDON_TYPE(node, CORDON_FIELD(node, next, node));"


@pytest.mark.parametrize(
    "work, reason",
    [
        ("for (int i = 0; i < 999; i++) CORDON_GC_NEW(node);", 0),
        ("for (int i = 0; i < 99; i++) { CORDON_ARENA_SCOPE(0); shared = malloc(400); }", 0),
        (
            "void *a = cordon_arena(0); for (int i = 0; i < 99; i++) { "
            "assert(cordon_alloc(a, 400)); "
            "cordon_reset(a); } assert(!cordon_alloc(a, 501)); cordon_release(a);",
            0,
        ),
        (
            "char *p = malloc(200); assert(cordon_promote(p, 0) && !cordon_promote(p, 0)); "
            "shared = malloc(200);",
            1,
        ),
        ("for (;;) CORDON_RC_NEW(node);", 1),
    ],
)
def test_what_counts_against_a_limit(work, reason, tasks):
    functions = f"#include <assert.h>\n{NODE} int work(void *_) {{ {work} return 0; }}"
    done = tasks("return cordon_join(SPAWN(work, .limit = 500)).reason;", functions)
    assert (done.returncode, done.err) == (reason, "")


def test_a_whole_arena_can_be_sent_and_outlives_its_sender(tasks):
    functions = """int maker(void *_) { void *arena = cordon_arena(0); \
        shared = cordon_alloc(arena, 9);
        *shared = 7; CORDON_SEND(channel, arena); return !malloc(999); }"""
    body = """cordon_join(SPAWN(maker, .limit = 99)); void *arena = cordon_receive(channel);
        int value = *shared; cordon_release(arena); return value;"""
    assert tasks(body, functions).returncode == 7


@pytest.mark.parametrize("use", ["*shared = 1;", "cordon_alloc(copy, 1);", "cordon_reset(copy);"])
def test_an_arena_in_a_channel_cannot_be_used(use, tasks):
    body = f"""void *arena = cordon_arena(0), *copy = arena; shared = cordon_alloc(arena, 9);
        CORDON_SEND(channel, arena);
        {use}"""
    done = tasks(body, "")
    assert done.kinds == ["use-after-transfer"] and re.search(r"sent +main +\S+:2", done.err)


@pytest.mark.parametrize("heap", ["guarded", "fast", "segregated"])
def test_a_received_block_fits_its_limit_and_any_but_its_sender_may_free_it(heap, tasks):
    functions = """int maker(void *_) { char *p = malloc(50); return !CORDON_SEND(channel, p); }
        int taker(void *_) { shared = cordon_receive(channel); shared[49] = 1; return 0; }
        int freer(void *_) { free(shared); return 0; }"""
    body = """int reason = cordon_join(SPAWN(maker)).reason;
        reason += cordon_join(SPAWN(taker, .limit = 50)).reason + cordon_join(SPAWN(freer)).reason;
        shared = memset(malloc(300), 0, 300); return reason;"""
    done = tasks(body, functions, "--heap", heap)
    assert (done.returncode, done.kinds) == (0, [])


def test_a_task_that_is_ended_takes_a_received_list_along_but_not_the_environment(tasks):
    functions = f"""{NODE} int taker(void *_) {{ setenv("A", "B", 1); cordon_receive(channel);
        return !malloc(999); }}"""
    body = """struct node *list = CORDON_RC_NEW(node); \
        CORDON_RC_SET(list->next, CORDON_RC_NEW(node));
        CORDON_SEND(channel, list); cordon_join(SPAWN(taker, .limit = 99));
        printf("%s %zu", getenv("A"), cordon_used(cordon_rc_region()));"""
    done = tasks(body, functions)
    assert (done.returncode, done.out) == (0, "B 0")


def test_a_receiver_that_is_ended_by_a_message_gets_it_after_its_restart(tasks):
    functions = """int sum; int hoarder(void *_) {
        for (char *p; (p = cordon_receive(channel));) sum += *p; return 0; }"""
    body = """void *task = SPAWN(hoarder, .limit = 100, .restarts = 4);
        for (int i = 1; i <= 10; i++) { char *p = malloc(40); *p = i; CORDON_SEND(channel, p); }
        cordon_close(channel); cordon_join(task); return sum;"""
    assert tasks(body, functions, "--leaks=none").returncode == 55


def test_a_collection_waits_for_a_task_that_has_not_yet_rooted_its_object(tasks):
    functions = f"""{NODE} int slow(void *_) {{ struct node *fresh = CORDON_GC_NEW(node);
        for (volatile int i = 0; i < 20000; i++) fresh->next = 0; return 0; }}"""
    body = "void *task = SPAWN(slow); cordon_yield(); cordon_gc_compact(); cordon_join(task);"
    assert tasks(body, functions).returncode == 0


def test_what_a_task_leaves_passes_to_its_joiner_and_counts_there(tasks, tmp_path):
    functions = """int child(void *_) { shared = malloc(2000); return 0; }
        int parent(void *_) { char *text; size_t size;
        setvbuf(fopen("log", "w"), malloc(9), _IOFBF, 9); fmemopen("text", 4, "r");
        fprintf(open_memstream(&text, &size), "%99d", 1); cordon_join(SPAWN(child)); return 0; }"""
    body = """int reason = cordon_join(SPAWN(parent, .limit = 2000)).reason;
        return (reason == CORDON_OUT_OF_MEMORY) + 2 * cordon_stats().allocated_blocks;"""
    done = tasks(body, functions, "--files", tmp_path)
    assert (done.returncode, done.err) == (1, "")


@pytest.mark.parametrize(
    "bug, kind",
    [
        ("p[8] = 0;", "heap-buffer-overflow"),
        ("*shared = 0;", "null-dereference"),
        ('if (*p) puts("?");', "uninitialised-read"),
        ("CORDON_ARENA_SCOPE(0); __builtin_trap();", "cpu-fault"),
        ("((void (*)(void))shared)();", "null-dereference"),
        ("bad(p);", "stack-overflow"),
    ],
)
def test_under_keep_going_a_finding_ends_only_its_task(bug, kind, tasks):
    functions = f'int bad(void *_) {{ char *p = malloc(8); {bug} return puts("went on"); }}'
    body = """for (int i = 0; i < 2; i++) printf("%d", cordon_join(SPAWN(bad, 512)).reason);
        printf(" %u", (unsigned)cordon_stats().allocated_blocks);"""
    for board in ("mps3-an547", "microbit"):
        done = tasks(body, functions, "--keep-going", "--board", board)
        assert (done.returncode, done.out, set(done.kinds)) == (99, "22 0", {kind}), done.err


def test_stacks_are_checked_and_are_roots_as_channels_are(tasks):
    deep = "int deep(void *p) { volatile char row[40]; return row[0] = 1, deep(p) + row[0]; }"
    done = tasks("cordon_join(SPAWN(deep, 1024));", deep)
    assert done.kinds == ["stack-overflow"] and "in task `deep`" in done.err
    functions = """int holder(void *_) { void **sent = malloc(4), *volatile own = malloc(5);
        *sent = malloc(6); CORDON_SEND(channel, sent); cordon_sleep(99); return !own; }"""
    done = tasks("SPAWN(holder); cordon_sleep(1); return cordon_report_leaks();", functions)
    assert (done.returncode, done.err) == (0, "")


@pytest.mark.parametrize(
    "body, kind",
    [
        (
            "struct cordon_task *t = SPAWN(f); cordon_join(t); cordon_join(t);",
            "heap-use-after-free",
        ),
        ("cordon_channel_free(channel); cordon_close(channel);", "heap-use-after-free"),
        (
            "SPAWN(wait); cordon_yield(); cordon_channel_free(channel); cordon_channel(2); "
            "cordon_yield();",
            "heap-use-after-free",
        ),
        ('char *p = "text"; CORDON_SEND(channel, p);', "invalid-free"),
    ],
)
def test_misuse_is_a_finding(body, kind, tasks):
    functions = "int f(void *_) { return 0; } int wait(void *_) { cordon_receive(channel); }"
    assert tasks(body, functions).kinds == [kind]


def test_an_image_without_tasks_has_no_scheduler(program, tmp_path):
    assert cordon("build", "--monitor", program(""), "-o", tmp_path / "a.elf").returncode == 0
    assert b"context_choose" not in (tmp_path / "a.elf").read_bytes()
