"""Making the user's code behave as on an Uno, by rewriting LLVM's text of it before that is optimised.

Each block is charged about the cycles that an Uno would take, and each loop looks at the clock: so any loop lets the
world go on. What WebAssembly would trap on, or LLVM treat as impossible, gets an Uno's answer.
core/include/trundle/hooks.h has the functions that are called.
"""

import re
from collections import ChainMap
from collections.abc import Collection
from typing import NamedTuple

from trundle_arduino.build.debug_info import DebugInfo
from trundle_arduino.build.unit import Place
from trundle_arduino.shared import Note

_CYCLES = {
    "fadd": 110, "fsub": 110, "fmul": 135, "fdiv": 480, "fcmp": 45, "sitofp": 70, "uitofp": 65, "fptosi": 70,
    "fptoui": 65, "mul": 10, "switch": 10, "call": 2, "ret": 6, "br": 1, "icmp": 2, "add": 2, "sub": 2, "and": 2,
    "or": 2, "xor": 2, "shl": 4, "lshr": 4, "ashr": 4, "select": 2, "getelementptr": 2, "fneg": 1,
}  # fmt: skip
_MATHS = {
    "sqrt": 500, "sin": 1700, "cos": 1700, "tan": 2300, "asin": 2500, "acos": 2500, "atan": 2700, "atan2": 2900,
    "exp": 2700, "log": 2400, "log10": 2500, "pow": 5000, "fmod": 150, "floor": 100, "ceil": 100, "sprintf": 1500,
    "snprintf": 1500, "sscanf": 1500,
}  # fmt: skip
_INT_DIVISION, _LONG_DIVISION, _LONG_PRODUCT, _MEMORY = 230, 640, 75, 4
_LEAST = {"int": -32768, "unsigned int": 0}
_LONG = re.compile(r"(unsigned )?long( long)?|u?int(32|64)_t")
_RETURNS_LONG = re.compile(r"@_Z\d(millis|micros|map|pulseIn|random)")
_VALUE = r'[%@](?:"[^"]*"|[-\w.$]+)'
_INSTRUCTION = re.compile(rf"  (?:({_VALUE}) = )?(?:(?:tail|notail) )?(\w+)(.*?)((?:, ![\w.]+ !\d+)*)$")
_FUNCTION = re.compile(r"^(define [^\n]*\{)\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_VARIABLE = re.compile(
    rf"^(?!@llvm\.)({_VALUE} = (?:(?!external|extern_weak)\w+ )*global .*?)"
    r'(?:, section "[^"]*")?((?:, comdat[^,]*)?, align \d+(?:, !.*)?)$',
    re.MULTILINE,
)
_HARMLESS_ASSEMBLY = {"": "", "nop": "", "sei": "1", "cli": "0"}


class Site(NamedTuple):
    file: str
    line: int
    name: str = ""
    """Of the variable."""


class AssemblyError(Exception):
    """With the place, if it is known."""


def instrument(text: str, own_files: Collection[str], first_site: int) -> tuple[str, list[Site]]:
    """The new text, and the sites that its notes refer to, from `first_site` on."""
    if re.search(r"^module asm", text, re.MULTILINE):
        raise AssemblyError(None)
    text = re.sub(r"^@llvm\.(compiler\.)?used = .*", "", text, flags=re.MULTILINE)  # it has brought the hooks this far
    module = _Module(text, first_site)

    def rewrite(match: re.Match[str]) -> str:
        described = re.search(r"!dbg (!\d+)", match[1])
        is_own = bool(described and module.info.place(described[1]).file in own_files)
        if not is_own and not re.search(r"\basm\b|volatile", match[2]):
            return match[0]
        return "\n".join([match[1], *_Function(module, match[1], is_own).rewrite(match[2].split("\n")), "}"])

    return _set_apart(_FUNCTION.sub(rewrite, text)), list(module.sites)


def _set_apart(text: str) -> str:
    """The variables get a section of their own, and names that the C library cannot have: it has an `index`."""
    names = set(re.findall(r"^@(?!_Z|trundle_|Serial\d? |\d+ )(\w+) = ", text, re.MULTILINE))
    text = _VARIABLE.sub(r'\1, section "sketch"\2', text)
    return re.sub(r'"[^"]*"|[@$]([\w.$]+)', lambda match: match[0] + ".own" * (match[1] in names), text)


class _Module:
    def __init__(self, text: str, first_site: int) -> None:
        self.info, self.sites, self._first_site = DebugInfo(text), dict[Site, int](), first_site
        found = re.findall(rf"^({_VALUE}) = .*!dbg (!\d+)$", text, re.MULTILINE)
        self.variables = {value: self.info.variable(node) for value, node in found}

    def site(self, place: Place, name: str = "") -> int:
        return self.sites.setdefault(Site(*place, name), self._first_site + len(self.sites))


class _Function:
    def __init__(self, module: _Module, head: str, is_own: bool) -> None:
        self._module, self._head, self._is_own = module, head, is_own
        self._variables = ChainMap({}, module.variables)
        self._long: set[str] = set()  # values that have 32 bits on an Uno too
        self._unsigned: set[str] = set()  # values that are unsigned on an Uno, and signed here
        self._local: set[str] = set()
        self._began: dict[str, int] = {}  # for each block, how many effects had come before it
        self._effects = self._cycles = 0
        self._out: list[str] = []
        self._attached = ""  # the metadata of the instruction in hand

    def rewrite(self, lines: list[str]) -> list[str]:
        for value, node in re.findall(rf"#dbg_declare\(ptr ({_VALUE}), (!\d+)", "\n".join(lines)):
            self._variables[value] = self._module.info.variable(node)
        for line in lines:
            if label := re.match(r'("[^"]*"|[-\w.$]+):', line):
                self._began[f"%{label[1]}"] = self._effects
            if match := _INSTRUCTION.match(line):
                self._instruction(line, match[1], match[2], match[3], match[4])
            else:
                self._out.append(line)
        return self._out

    def _instruction(self, line: str, result: str, operation: str, operands: str, attached: str) -> None:
        self._attached = attached
        values = re.findall(_VALUE, operands)
        if operation not in ("call", "icmp") and any(value in self._long for value in values):
            self._long.add(result)
        if result not in self._long and values and values[0] in self._unsigned and operation in ("sitofp", "sdiv"):
            self._out.append(self._hook("check_sign", values[0], self._site()))
        elif (operation in ("add", "sub", "mul") and self._unsigned & {*values}) or (
            operation == "zext" and values and values[0] in self._unsigned and operands.endswith("i32")
        ):
            self._unsigned.add(result)
        self._cycles += _CYCLES.get(operation, 0) * (2 if result in self._long else 1)
        if operation in ("br", "switch", "ret", "unreachable", "indirectbr"):
            self._end_block(operation, values)
            line = self._return() if operation == "unreachable" and self._falls_off_the_end() else line
        elif operation in ("load", "store"):
            return self._access(line, result, operation, operands)
        elif operation in ("call", "callbr"):
            line = self._call(line, result, operands)
        elif operation == "alloca":
            self._local.add(result)
            if result == "%retval":  # a function that forgets its return gives 0
                kind = operands.rpartition(", align")[0]
                line += f"\n  store {kind} zeroinitializer, ptr %retval"
        elif operation == "getelementptr" and (array := re.search(rf", ptr ({_VALUE})", operands)):
            self._variables[result] = self._variables.get(array[1], ("", ""))
        elif operation in ("sdiv", "udiv", "srem", "urem"):
            line = self._division(line, result, operation, operands)
        elif operation in ("fptosi", "fptoui") and (
            parts := re.fullmatch(r" (float|double) (\S+) to i(8|16|32)", operands)
        ):
            wide = f"%whole.{len(self._out)}"
            self._out.append(f"  {wide} = call i64 @trundle_whole_{parts[1]}({parts[1]} {parts[2]})")
            line = f"  {result} = trunc i64 {wide} to i{parts[3]}"
        elif operation == "mul" and result in self._long:
            self._cycles += _LONG_PRODUCT
        self._out.append(line)
        return None

    def _here(self) -> Place | None:
        location = re.search(r"!dbg (!\d+)", self._attached)
        return self._module.info.place(location[1]) if location else None

    def _site(self, name: str = "") -> int:
        return self._module.site(self._here() or Place("", 0), name)

    def _hook(self, name: str, *arguments: object) -> str:
        typed = (one if " " in one else f"i32 {one}" for one in map(str, arguments))
        return f"  call void @trundle_{name}({', '.join(typed)})"

    def _end_block(self, operation: str, values: list[str]) -> None:
        """A loop that changes nothing can only be waiting for an interrupt, so it skips to the next event."""
        earlier = [self._began[value] for value in values if value in self._began] if operation == "br" else []
        goes_back = bool(earlier) or operation == "indirectbr"
        is_idle = bool(earlier) and min(earlier) == self._effects and len(values) == 1
        hook = "idle" if is_idle else "spend" if goes_back else "charge"
        if self._is_own and (goes_back or self._cycles > 1):
            self._out.append(self._hook(hook, self._cycles + goes_back))
        self._cycles = 0

    def _falls_off_the_end(self) -> bool:
        """Of a function that returns an object. That is then left empty, as all its bytes are zero."""
        return (
            self._is_own
            and "sret(" in self._head
            and not any("call " in line for line in self._out[-2:] if "@trundle_" not in line)
        )

    def _return(self) -> str:
        kind, value = re.findall(rf"sret\(([^)]*)\)[^%]*({_VALUE})", self._head)[0]
        return f"  store {kind} zeroinitializer, ptr {value}\n  ret void"

    def _access(self, line: str, result: str, operation: str, operands: str) -> None:
        pointer = operands[operands.find(", ptr ") + 6 : operands.rfind(", align")]
        base = "".join(re.findall(_VALUE, pointer)[-1:])
        name, kind = self._variables.get(base, ("", ""))
        self._cycles += 0 if base in self._local and not operands.startswith(" volatile") else _MEMORY
        if _LONG.fullmatch(kind):
            self._long.add(result)
        elif kind == "uint16_t" and result:
            self._unsigned.add(result)
        may_be_register = re.match(r" volatile i(8|16)\b", operands) and not name and base not in self._local
        if may_be_register and operation == "load":
            self._out.append(self._hook("reading", f"ptr {pointer}"))
        self._out.append(line)
        if may_be_register and operation == "store":
            self._out.append(self._hook("written", f"ptr {pointer}"))
        self._effects += operation == "store" or bool(may_be_register)
        stored = re.match(r"(?: volatile)? i32 (%\S+),", operands)
        if self._is_own and operation == "store" and stored and kind in _LEAST and "!dbg" in self._attached:
            self._out.append(self._hook("check_int", stored[1], _LEAST[kind], self._site(name)))

    def _call(self, line: str, result: str, operands: str) -> str:
        if "@__ubsan_handle_out_of_bounds" in operands:
            return self._hook("note", Note.OUT_OF_BOUNDS.value, self._site())
        self._effects += 1
        if assembly := re.search(r'\basm (?:\w+ )*"([^"]*)"', operands):
            return self._assembly(result, assembly[1])
        callee = re.search(rf"({_VALUE})\(", operands)
        name = callee[1] if callee else "%"
        self._cycles += _MATHS.get(re.sub(r'^@(llvm\.|"\\01)?|\.f\d+$|"', "", name), 0)
        if _RETURNS_LONG.match(name):
            self._long.add(result)
        if name == "@_Z3maplllll" and self._is_own:
            self._out.append(self._hook("calling", self._site()))
        elif name.startswith("%") and self._is_own:
            self._out.append(self._hook("calling_through", f"ptr {name if callee else 'null'}", self._site()))
        return line

    def _assembly(self, result: str, code: str) -> str:
        """None may reach the assembler, which could be told to read files."""
        instructions = [word for word in re.split(r"\\0[9ad]|[\s;]+", code.lower()) if word]
        if result or not all(word in _HARMLESS_ASSEMBLY for word in instructions):
            raise AssemblyError(self._here())
        self._cycles += len(instructions)
        return "\n".join(self._hook("allow", flag) for word in instructions if (flag := _HARMLESS_ASSEMBLY[word]))

    def _division(self, line: str, result: str, operation: str, operands: str) -> str:
        parts = re.fullmatch(r"(?: exact)? (i32|i64) (\S+), (\S+)", operands)
        if not parts:
            return line
        kind, dividend, divisor = parts.groups()
        constant = int(divisor) if divisor.isdecimal() else 0
        self._cycles += 8 if constant.bit_count() == 1 else _LONG_DIVISION if result in self._long else _INT_DIVISION
        if constant:
            return line
        arguments = f"{kind} {dividend}, {kind} {divisor}, i32 {self._site()}"
        return f"  {result} = call {kind} @trundle_{operation}_{kind}({arguments})"
