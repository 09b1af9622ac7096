"""`make bench`. ROWS="heap hooks" picks some of the tables. docs/performance.md has the method."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(1, str(Path(__file__).parent.parent))
    import on_host
    import on_target
    import teaching

    tables = [on_target.heap, on_target.fresh, on_target.hooks, on_target.programs]
    tables += [on_target.untuned, on_target.firmware, on_target.interfaces]
    tables += [on_target.masked, on_target.features, on_target.scaling, on_target.tasks]
    tables += [on_host.sizes, on_host.commands, on_host.uninitialised]
    tables += [teaching.page, teaching.grade]
    names = [table.__name__ for table in tables]
    if not set(sys.argv[1:]) <= set(names):
        sys.exit(f"the tables are: {' '.join(names)}")
    print("Counts are of executed instructions in QEMU, at -O2. They are not cycles.")
    for table in tables:
        if table.__name__ in (sys.argv[1:] or names):
            table()
