"""Names a function's local variable, from the image's debugging information."""

from collections.abc import Iterator
from typing import Any, NamedTuple

DW_OP_FBREG = 0x91


class Variable(NamedTuple):
    name: str
    line: int


def attribute(entry: Any, name: str) -> Any:
    """An inlined variable leaves its name and its type to the original."""
    while name not in entry.attributes and "DW_AT_abstract_origin" in entry.attributes:
        entry = entry.get_DIE_from_attribute("DW_AT_abstract_origin")
    if name not in entry.attributes:
        return None
    return (
        entry.get_DIE_from_attribute(name) if name == "DW_AT_type" else entry.attributes[name].value
    )


def size_of(kind: Any) -> int:
    if kind is None:
        return 0
    size = attribute(kind, "DW_AT_byte_size") or size_of(attribute(kind, "DW_AT_type"))
    for dimension in kind.iter_children() if kind.tag == "DW_TAG_array_type" else []:
        bound = attribute(dimension, "DW_AT_upper_bound")
        size *= bound + 1 if isinstance(bound, int) else 0
    return int(size)


def descendants(entry: Any, tag: str) -> Iterator[Any]:
    for child in entry.iter_children():
        if child.tag == tag:
            yield child
        yield from descendants(child, tag)


def holds(variable: Any, frame_offset: int) -> bool:
    from elftools.dwarf.dwarf_expr import DWARFExprParser  # type: ignore[import]

    place = attribute(variable, "DW_AT_location")
    if not isinstance(place, list) or place[:1] != [DW_OP_FBREG]:
        return False
    steps = DWARFExprParser(variable.cu.structs).parse_expr(place)
    size = size_of(attribute(variable, "DW_AT_type"))
    return len(steps) == 1 and bool(0 <= frame_offset - steps[0].args[0] < size)


def find_local(elf: str, address: int, frame_offset: int, guess: str) -> Variable | None:
    """The local of the function at `address` that lies `frame_offset` from its frame's top, or else
    the one named `guess`. The library is imported here, as that is slow and seldom needed."""
    from elftools.elf.elffile import ELFFile  # type: ignore[import]

    with open(elf, "rb") as file:
        dwarf = ELFFile(file).get_dwarf_info()
        ranges = dwarf.get_aranges()
        offset = ranges.cu_offset_at_addr(address) if ranges else None
        if offset is None:
            return None
        unit = dwarf.get_CU_at(offset)
        for function in descendants(unit.get_top_DIE(), "DW_TAG_subprogram"):
            start = attribute(function, "DW_AT_low_pc")
            if not start or not 0 <= address - start < attribute(function, "DW_AT_high_pc"):
                continue
            named = [
                (
                    Variable(
                        name.decode(errors="replace"), attribute(entry, "DW_AT_decl_line") or 0
                    ),
                    entry,
                )
                for entry in descendants(function, "DW_TAG_variable")
                if (name := attribute(entry, "DW_AT_name"))
            ]
            found = [
                variable for variable, entry in named if frame_offset and holds(entry, frame_offset)
            ]
            found += [variable for variable, _ in named if variable.name == guess]
            return found[0] if found else None
    return None
