"""The line of every key and array entry in a TOML text, which TOML parsers do not keep."""

import re

import tomlkit

from mechsolve.model.faults import KeyPath

TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<string>\"\"\"(?:\\.|[^\\])*?\"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*')
      | (?P<mark>[\[\]{},=.\n])
      | (?P<word>[^\s\[\]{},=.\#]+)""",
    re.VERBOSE | re.DOTALL,
)


def deepest_nesting(text: str) -> tuple[int, int]:
    """The greatest depth of arrays and inline tables, and its line."""
    depth, deepest = 0, (0, 1)
    for token, line in _tokens(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        deepest = max(deepest, (depth, line))
    return deepest


def key_lines(text: str) -> dict[KeyPath, int]:
    """The text must be valid TOML."""
    return _Scanner(text).document()


def _tokens(text: str) -> list[tuple[str, int]]:
    tokens, line = [], 1
    for match in TOKEN.finditer(text):
        if match.lastgroup != "comment":
            tokens.append((match.group(), line))
        line += match.group().count("\n")
    return tokens


class _Scanner:
    def __init__(self, text: str) -> None:
        self.tokens = [("", 0), *reversed(_tokens(text))]
        self.lines: dict[KeyPath, int] = {}
        self.last_entry: dict[KeyPath, int] = {}

    @property
    def ahead(self) -> str:
        return self.tokens[-1][0]

    def skip(self, *marks: str) -> int:
        skipped = 0
        while self.ahead in marks:
            self.tokens.pop()
            skipped += 1
        return skipped

    def document(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        while self.skip("\n") or self.ahead:
            if self.ahead == "[":
                table = self.header()
            elif self.ahead:
                self.pair(table)
        return self.lines

    def header(self) -> KeyPath:
        line = self.tokens[-1][1]
        is_array = self.skip("[") == 2
        path = self.key(())
        if is_array:
            self.last_entry[path] = self.last_entry.get(path, -1) + 1
            path = (*path, self.last_entry[path])
        self.lines[path] = line
        self.skip("]")
        return path

    def key(self, path: KeyPath) -> KeyPath:
        while True:
            word, line = self.tokens.pop()
            path = (*path, str(tomlkit.value(word)) if word[0] in "\"'" else word)
            self.lines.setdefault(path, line)
            if not self.skip("."):
                return path
            if path in self.last_entry:
                path = (*path, self.last_entry[path])

    def pair(self, table: KeyPath) -> None:
        path = self.key(table)
        self.skip("=")
        self.value(path)

    def value(self, path: KeyPath) -> None:
        opening, line = self.tokens.pop()
        self.lines.setdefault(path, line)
        if opening not in ("[", "{"):
            while self.ahead not in (",", "]", "}", "\n", ""):
                self.tokens.pop()
            return
        index = 0
        self.skip("\n")
        while self.ahead not in ("]", "}"):
            if opening == "[":
                self.value((*path, index))
            else:
                self.pair(path)
            index += 1
            self.skip(",", "\n")
        self.tokens.pop()
