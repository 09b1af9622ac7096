"""`cordon setup`: writes the specs of a checked build, and the two linker scripts that they name.

The head script comes before the firmware's, so that it has first pick of the input sections. The
tail comes after it, where the memories have names. Their INSERT commands then put the shadow first
in RAM, and Cordon's code after the rest of the image.
"""
import argparse
import functools
import os
import re
import sys
from collections.abc import Iterator


from . import LIBRARY, Failure, tools
from .image import Image
from .layout import Layout, end_of
from .link_map import LinkMap

HEAD = """\
SECTIONS {{
    .cordon_text cordon_image_start (READONLY) : AT(cordon_image_start) {{
        INCLUDE cordon-text.ld
{variables}
        cordon_variables_end = .;
    }}
    .cordon_unwind ALIGN(4) : AT(ADDR(.cordon_unwind)) {{
        cordon_unwind_start = .; *(.ARM.exidx*) cordon_unwind_end = .;
    }}
    .note.gnu.build-id ALIGN(4) : AT(ADDR(.note.gnu.build-id)) {{ KEEP(*(.note.gnu.build-id)) }}
}} INSERT AFTER .cordon_anchor;
"""
TAIL = """\
SECTIONS {{ }} INSERT AFTER .cordon_shadow;
SECTIONS {{
    .cordon_shadow (NOLOAD) : ALIGN(32) {{
        cordon_shadow_size = ABSOLUTE({shadow_size:#x});
        INCLUDE cordon-reserved.ld
        . = ALIGN(512); /* for a vector table that is to follow */
    }} > {ram.name}
    .cordon_flash_end (NOLOAD) : {{ cordon_flash_used = .; }} > {flash.name}
    .cordon_anchor (NOLOAD) : {{ cordon_image_start = ABSOLUTE(ALIGN({image_end}, 8)); }} \
    > {flash.name}
}}

cordon_ram_start = {ram.start:#x};
cordon_ram_end = {ram.end:#x};
cordon_code_start = {flash.start:#x};
cordon_code_end = {flash.end:#x};
cordon_first_constant = {first_constant};
cordon_globals_end = {globals_end};
cordon_stack_start = {stack_start};
cordon_stack_end = ABSOLUTE({stack_end}) & ~7;
cordon_stack_guards = {stack_guards};
{assignments}
INCLUDE cordon-firmware.ld

cordon_checked = ASSERT(cordon_image_id_end <= cordon_code_end, \
    "cordon: the checked build does not fit in {flash.name}");
cordon_checked = ASSERT(cordon_stack_start + 256 <= cordon_stack_end, \
    "cordon: the checked build leaves no room for the stack");
cordon_checked = ASSERT(cordon_shadow == cordon_ram_start && ORIGIN({ram.name}) \
    + LENGTH({ram.name}) == {bank_end:#x},
    "cordon: the memory map has changed; run `cordon setup` again");
"""
SPECS = """\
%include <{library}/cordon.specs>

*cordon_offset:
{offset:#x}

*cordon_stack_guards:
{stack_guards}

*cordon_scopes:
{scopes}

*cordon_sections:
{sections}

*cordon_firmware_self:
%<pipe {small}-B{own_library}/ -T {folder}/cordon-tail.ld

*cordon_level:
-DCORDON_CHECKS={checks}

*mfwrap:
-L{own_library} -T {folder}/cordon-head.ld
"""


def largest(terms: list[str]) -> str:
    return functools.reduce(lambda a, b: f"MAX({a}, {b})", terms)


def for_specs(path: str) -> str:
    return re.sub(r"([\s\\|])", r"\\\1", path.replace("%", "%%"))


def wrapped_names() -> set[str]:
    with open(os.path.join(LIBRARY, "cordon.specs")) as file:
        return set(re.findall(r"--wrap=(\w+)", file.read().partition("*link:")[2]))


def some_of(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


def cautions(layout: Layout) -> Iterator[str]:
    """What the checked build will not do as its user expects."""
    if names := sorted(n for n in wrapped_names() if "__wrap_" + n in layout.image.values):
        yield f"the firmware wraps these itself, so their buffers go unchecked: {some_of(names)}"
    if names := sorted(
        symbol.name
        for symbol in layout.image.symbols
        if symbol.is_function and symbol.is_global and layout.ram.holds(symbol.value)
    ):
        yield (
            f"these run from RAM, and their checks from flash: {some_of(names)}. "
            "Compile what runs while flash is off with -fno-sanitize=all"
        )


def own_functions(link_map: LinkMap) -> list[str]:
    """Those of libc's names that the firmware defines itself. Its calls of them stay its own."""
    wrapped = wrapped_names()
    return sorted(
        name
        for section in link_map.sections
        for name, (_, origin) in section.symbols.items()
        if name in wrapped and not re.search(r"lib(c|g|m|stdc\+\+|supc\+\+)(_nano)?\.a\(", origin)
    )


def assignments(layout: Layout) -> str:
    rows = [f"{name} = {layout.stack_end};" for name in layout.moved]
    for n, section in enumerate(layout.variables):
        rows.append(
            f'cordon_start_{n} = ADDR("{section.name}"); cordon_end_{n} = {end_of([section])[0]};'
        )
    if "__flash_binary_end" in layout.image.values:  # where the Pico SDK's users keep their data
        rows.append("__flash_binary_end = cordon_image_id_end;")
    if layout.moved:
        limits = [
            name
            for name in layout.image.values
            if re.fullmatch(r"(?i)_*(stack_?limit|sstack)_*", name)
        ]
        rows += [f"{name} = cordon_stack_start;" for name in limits]
    own = [
        name for name in own_functions(layout.map) if "__wrap_" + name not in layout.image.values
    ]
    return "".join(row + "\n" for row in rows + [f"__wrap_{name} = __real_{name};" for name in own])


def files_for(layout: Layout, folder: str, chosen: argparse.Namespace) -> dict[str, str]:
    ends, is_last = layout.image_ends()
    in_ram = [section for section in layout.variables if layout.ram.holds(section.start)]
    # ADDR() of a later section would upset the order that the linker's INSERT relies on.
    variables = [
        f"        LONG(cordon_start_{n}) LONG(cordon_end_{n})" for n in range(len(layout.variables))
    ]
    stack_guards = int(layout.has_stack_guards)
    return {
        "cordon-head.ld": HEAD.format(variables="\n".join(variables)),
        "cordon-tail.ld": TAIL.format(
            ram=layout.ram,
            flash=layout.flash,
            bank_end=layout.bank.end,
            shadow_size=layout.shadow_size(),
            image_end=largest(ends + ["ABSOLUTE(cordon_flash_used)"] * is_last),
            first_constant=layout.first_constant(),
            globals_end=largest(["cordon_reserved_end", *end_of(in_ram)]),
            stack_start=layout.stack_start or largest(layout.ends_below_stack()),
            stack_end=layout.stack_end,
            stack_guards=stack_guards,
            assignments=assignments(layout),
        ),
        "cordon.specs": SPECS.format(
            library=LIBRARY,
            own_library=for_specs(LIBRARY),
            folder=for_specs(folder),
            checks=chosen.checks,
            small=f"-B{for_specs(LIBRARY)}/small/ " * chosen.small,
            offset=layout.ram.start - layout.ram.start // 8,
            stack_guards=stack_guards,
            scopes=f"-f{'no-' * (not stack_guards)}sanitize-address-use-after-scope",
            sections=",".join([".noinit*", *layout.named_sections()]),
        ),
    }


def write_specs(chosen: argparse.Namespace) -> int:
    image = Image(chosen.elf)
    if "cordon_shadow" in image.values:
        raise Failure(f"{chosen.elf} is a checked build; give a plain one")
    link_map = LinkMap(chosen.map, image)
    if re.search(r"(?m)^LOAD .*picolibc", link_map.text):
        raise Failure("Cordon needs newlib, and this build uses picolibc")
    layout = Layout(image, link_map)
    if chosen.no_stack_guards and layout.has_stack_guards:
        layout.drop_stack_guards("--no-stack-guards")
    folder = os.path.abspath(chosen.output)
    files = files_for(layout, folder, chosen)
    os.makedirs(folder, exist_ok=True)
    tools.check_output_paths(
        [os.path.join(folder, name) for name in files],
        [chosen.elf, chosen.map, os.path.join(LIBRARY, "cordon.specs")],
    )
    for name, text in files.items():
        with open(os.path.join(folder, name), "w", errors="surrogateescape") as file:
            file.write(text)
    sys.stderr.writelines(f"note: {note}\n" for note in [*layout.notes, *cautions(layout)])
    print(
        f"The shadow takes {layout.shadow_size()} "
        f"bytes of {layout.bank.name}. Compile and link with"
    )
    print(f"    -specs={os.path.join(folder, 'cordon.specs')}")
    return 0
