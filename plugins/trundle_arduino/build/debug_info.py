"""What the debug information in LLVM's text says of places and of variables."""

import re

from trundle_arduino.build.unit import Place

_NODE = re.compile(r"^(!\d+) = (?:distinct )?!(\w+)\((.*)\)$", re.MULTILINE)


class DebugInfo:
    def __init__(self, text: str) -> None:
        self._nodes = {number: (kind, fields) for number, kind, fields in _NODE.findall(text)}

    def place(self, node: str) -> Place:
        """Of a location or a function."""
        line, scope = self._field(node, "line"), node
        while scope and not self._field(scope, "file"):
            scope = self._field(scope, "scope")
        escaped = self._field(self._field(scope, "file"), "filename").strip('"').encode("latin-1")
        name = re.sub(
            rb"\\([0-9A-F]{2}|\\)", lambda code: b"/" if code[1] == b"\\" else bytes.fromhex(code[1].decode()), escaped
        )
        return Place(name.decode(errors="replace").removeprefix("./"), int(line or 0))

    def variable(self, node: str) -> tuple[str, str]:
        """Its name, and the built-in type of it or of its elements. One such as int16_t keeps that name."""
        node = self._field(node, "var") or node
        kind = self._field(node, "type")
        while (base := self._field(kind, "baseType")) and not re.fullmatch(r'"u?int\d+_t"', self._field(kind, "name")):
            if re.search("pointer|reference|enumeration", self._field(kind, "tag")):
                break
            kind = base
        return self._field(node, "name").strip('"'), self._field(kind, "name").strip('"')

    def _field(self, node: str, name: str) -> str:
        match = re.search(rf'(?:^|, ){name}: ("[^"]*"|[^,]*)', self._nodes.get(node, ("", ""))[1])
        return match[1] if match else ""
