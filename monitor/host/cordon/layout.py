"""Works out from a plain build where Cordon goes in some firmware's memory."""
import re
from functools import reduce
from itertools import takewhile

from . import Failure
from .image import Image
from .link_map import LinkMap, Memory, Output

IS_PLAIN_DATA = re.compile(r"\.t?(data|bss)($|\.)|COMMON$")
# Padding would spoil these: they are no variables, or are laid end to end to make an array.
IS_NOT_TO_BE_PADDED = re.compile(
    r"(?i)^\w|stack|heap|vector|text|func|code|critical"
    r"|init_array|fini|list|array|table|entr|[,*?\[]"
)
LARGEST_HOLE = 4096  # in the image; what lies beyond one has a fixed address
LEAST_STACK = 2048


def end_of(sections: list[Output], start: str = "ADDR") -> list[str]:
    return [f'{start}("{section.name}") + SIZEOF("{section.name}")' for section in sections]


class Layout:
    def __init__(self, image: Image, link_map: LinkMap) -> None:
        self.image, self.map = image, link_map
        self.notes: list[str] = []
        self.has_stack_guards = True
        vectors = image.vector_table()
        if vectors is None:
            raise Failure(f"{image.path} has no vector table of a Cortex-M")
        self.vectors, self.initial_sp = vectors, image.word(vectors)
        allocated = {section.name for section in image.sections}
        self.sections = [section for section in link_map.sections if section.name in allocated]
        self.flash = self._memory(self._holder_of(r"\.text").start, "code")
        self.bank = self._memory(self._holder_of(r"\.bss|COMMON").start, "variables")
        if self.bank == self.flash or self.bank.holds(vectors):
            raise Failure(
                f"the code and the variables share {self.bank.name}, whose start the shadow needs"
            )
        self.ram = Memory(self.bank.name, -(-self.bank.start // 32) * 32, self._ram_end())
        if self.ram.start < 4096:
            raise Failure(f"{self.bank.name} starts where a null pointer points")
        self.variables = [section for section in self.sections if self._holds_variables(section)]
        self._place_stack()

    def _holder_of(self, pattern: str) -> Output:
        """The section with the most bytes of such inputs. It may be empty in the plain build."""

        def share(section: Output) -> tuple[int, int]:
            sizes = [part.size for part in section.inputs if re.match(pattern, part.name)]
            return sum(sizes), bool(sizes or re.match(pattern, section.name))

        section = max((s for s in self.map.sections if s.start or s in self.sections), key=share)
        if not any(share(section)):
            raise Failure(f"the linker script has no place for {pattern.split('|')[0][1:]}")
        if section not in self.sections:
            self.sections.append(section)
        return section

    def _memory(self, address: int, what: str) -> Memory:
        memory = self.map.memory_of(address)
        if not memory:
            raise Failure(f"the linker script has no MEMORY that holds the {what}")
        return memory

    def _ram_end(self) -> int:
        """Banks that follow on share the shadow, as far as the stack or the last variable. So does
        a stack that starts a little past the declared end."""
        end = reach = self.bank.end
        while following := next((m for m in self.map.memories if m.start == reach), None):
            reach = following.end
            if following.holds(self.initial_sp - 1) or any(
                following.holds(s.start) for s in self.sections
            ):
                end = reach
        if end < self.initial_sp <= 2 * end - self.bank.start and not self.map.memory_of(
            self.initial_sp - 1
        ):
            end = self.initial_sp
        moves = any(0 <= self.initial_sp - s.start <= s.size + 8 for s in self.sections)
        if 0 < self.initial_sp - self.bank.start < (end - self.bank.start) // 4 and not moves:
            end = self.initial_sp  # the shadow of all that is declared would crowd out the stack
        return -(-end // 8) * 8

    def _holds_variables(self, section: Output) -> bool:
        if self.flash.holds(section.start) or section.start == self.vectors:
            return False
        names = [part.name for part in section.inputs if part.size] or [section.name]
        return any(IS_PLAIN_DATA.match(name) for name in names) or (
            bool(section.inputs) and not all(re.search("(?i)stack|heap", name) for name in names)
        )

    def _stack_symbols(self) -> list[str]:
        symbols = [
            s
            for s in self.image.symbols
            if s.is_global and s.value == self.initial_sp and not s.size
        ]
        return [symbol.name for symbol in symbols if "stack" in symbol.name.lower()]

    def _place_stack(self) -> None:
        """The compiler writes a frame's guards at one fixed offset, so stacks need the shadow."""
        sp, names = self.initial_sp, self._stack_symbols()
        array = [s for s in self.image.symbols if s.is_global and s.size and s.value + s.size == sp]
        self.moved: list[str] = []
        self.stack_end = (
            names[0] if names else f"{array[0].name} + {array[0].size}" if array else hex(sp)
        )
        self.stack_start = array[0].name if array and not names else None
        heaps = [
            s for s in self.image.symbols if s.name == "ucHeap" and not self.ram.holds(s.value)
        ]
        used = max((s.start + s.size for s in self.sections if self.ram.holds(s.start)), default=0)
        if heaps:
            self.drop_stack_guards("FreeRTOS keeps its tasks' stacks in another bank")
        elif self.ram.holds(sp - 1):
            return
        elif names and self.bank.end - used - self.shadow_size() >= LEAST_STACK:
            self.moved, self.stack_end, self.initial_sp = (
                names,
                hex(self.bank.end // 8 * 8),
                self.bank.end,
            )
            self.notes.append(f"the checked build has its stack at the end of {self.bank.name}")
        else:
            self.drop_stack_guards("the stack is in another bank than the variables")

    def drop_stack_guards(self, why: str) -> None:
        self.has_stack_guards = False
        self.notes.append(f"locals go unchecked: {why}")

    def shadow_size(self) -> int:
        """The hooks of what lies above RAM read the last byte of a power of two."""
        size = (self.ram.end - self.ram.start) // 8
        is_below_others = self.flash.start > self.ram.start or any(
            s.start >= self.ram.end for s in self.variables
        )
        return 1 << (size - 1).bit_length() if is_below_others else size

    def ends_below_stack(self) -> list[str]:
        """Of the variables in the stack's own bank."""
        bank = (
            self.ram
            if self.ram.holds(self.initial_sp - 1)
            else self.map.memory_of(self.initial_sp - 1)
        )
        below = [
            s
            for s in self.variables
            if bank and bank.holds(s.start) and s.start + s.size < self.initial_sp
        ]
        floor = (
            "cordon_reserved_end"
            if bank == self.ram
            else hex(bank.start if bank else self.initial_sp - 1024)
        )
        return [floor, *end_of(below)]

    def image_ends(self) -> tuple[list[str], bool]:
        """Where the parts of the image end; and whether nothing in flash lies far beyond them."""
        parts = sorted((s for s in self.sections if self.flash.holds(s.load)), key=lambda s: s.load)
        has_contents = {s.name for s in self.image.sections if s.offset is not None}
        parts = [s for s in parts if s.name in has_contents or s.load == s.start]
        run = [self._holder_of(r"\.text")]
        for section in parts:
            if 0 <= section.load - run[-1].load <= run[-1].size + LARGEST_HOLE:
                run.append(section)
        kept = [s for s in run if not all(re.match(r"\.ARM\.ex", part.name) for part in s.inputs)]
        data = [
            s
            for s in self.map.sections
            if s.load != s.start and self.flash.holds(s.load) and s.name in (".data", ".relocate")
        ]
        return list(dict.fromkeys(end_of(kept + data, "LOADADDR"))), run[-1] is parts[-1]

    def named_sections(self) -> list[str]:
        names = {part.name for section in self.variables for part in section.inputs if part.size}
        return sorted(
            n for n in names if not IS_PLAIN_DATA.match(n) and not IS_NOT_TO_BE_PADDED.search(n)
        )

    def first_constant(self) -> str:
        """With flash at 0, constants and tables may lie in the null range."""
        code = self._holder_of(r"\.text")
        starts = ["4096"]
        for section in self.sections:
            names = [part.name for part in section.inputs]
            if any(name.startswith(".text") for name in names):
                ahead = takewhile(lambda part: not part.name.startswith(".rodata"), section.inputs)
                # The firmware's own code only grows, but some of libc's is left out.
                size = sum(part.size for part in ahead if ".a(" not in part.file)
                if any(name.startswith(".rodata") for name in names):
                    starts.append(f"{section.start + size:#x}")
            elif section.start != self.vectors and section.start < code.start:
                starts.append(f"{section.start:#x}")
            elif any(name.startswith(".rodata") for name in names):
                starts.append(f'ADDR("{section.name}")')
        return reduce(lambda a, b: f"MIN({a}, {b})", starts)
