"""XML elements that know their line, and the numbers in their attributes."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from mechsolve.model.faults import Fault, suggestion
from mechsolve.spec.diagnostics import BadInput, Diagnostic

MAX_BYTES = 1 << 24
LARGEST = 1e15  # beyond any machine, and its square is still a float
_XACRO = "expand it first: xacro robot.urdf.xacro > robot.urdf"
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(eq=False)
class Tag:
    file: Path
    line: int
    name: str
    attributes: dict[str, str]
    children: list["Tag"] = field(default_factory=list)

    def error(self, message: str, hint: str) -> BadInput:
        return BadInput(Diagnostic(self.file, self.line, message, hint))

    def warning(self, message: str, hint: str) -> Diagnostic:
        return Diagnostic(self.file, self.line, message, hint, "warning")

    def all(self, name: str) -> list["Tag"]:
        """Direct children only: a <joint> in a <transmission> is a reference, not a joint."""
        return [child for child in self.children if child.name == name]

    def optional(self, name: str) -> "Tag":
        """An absent element reads as one with no attributes."""
        first, *others = self.all(name) or [Tag(self.file, self.line, name, {})]
        if others:
            hint = f"remove this one or the one on line {first.line}"
            raise others[0].error(f"{self} has more than one <{name}>", hint)
        return first

    def required(self, name: str, example: str) -> "Tag":
        if not self.all(name):
            raise self.error(f"{self} has no <{name}>", f"add <{name} {example}/>")
        return self.optional(name)

    def text(self, attribute: str) -> str:
        value = self.attributes.get(attribute, "").strip()
        if not value:
            hint = f'add {attribute}="..."'
            raise self.error(f"{self} needs the attribute `{attribute}`", hint)
        if "${" in value or "$(" in value:
            raise self.error(f'{attribute}="{value}" is a xacro expression', _XACRO)
        return value

    def only(self, *attributes: str) -> "Tag":
        """Where attributes have defaults, a misspelt one would silently change the robot."""
        for name in self.attributes:
            if name not in attributes and ":" not in name:
                raise self.error(f"{self} has no attribute `{name}`", suggestion(name, attributes))
        return self

    def numbers(self, attribute: str, count: int, default: str | None = None) -> list[float]:
        text = self.text(attribute) if attribute in self.attributes or not default else default
        words = text.split()
        if len(words) != count or not all(map(_NUMBER.fullmatch, words)):
            wanted = "one number" if count == 1 else "three numbers"
            hint = "write plain SI numbers, with decimal points, no units and spaces between them"
            raise self.error(f'`{attribute}` of {self} must be {wanted}, not "{text}"', hint)
        values = list(map(float, words))
        if not all(math.isfinite(x) and abs(x) < LARGEST for x in values) and self.name != "limit":
            raise self.error(f'`{attribute}` of {self} is too large: "{text}"', "use SI units")
        return values

    def amount(self, attribute: str, default: str | None = None) -> float:
        (value,) = self.numbers(attribute, 1, default)
        if value < 0:
            raise self.error(f"`{attribute}` of {self} is negative: {value:g}", "check its sign")
        return value

    def __str__(self) -> str:
        named = self.attributes.get("name")
        return f'the {self.name} "{named}"' if named else f"<{self.name}>"


def read_tags(file: Path) -> Tag:
    """The <robot> element."""
    top = Tag(file, 1, "", {})
    parser, enclosing = expat.ParserCreate(), [top]

    def here(name: str = "", attributes: dict[str, str] | None = None) -> Tag:
        return Tag(file, parser.CurrentLineNumber, name, attributes or {})

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = here(name, attributes)
        if name.startswith("xacro:"):
            raise tag.error(f"<{name}> shows that this is a xacro file, not URDF", _XACRO)
        enclosing[-1].children.append(tag)
        enclosing.append(tag)

    def entity(*_: object) -> None:
        raise here().error("XML entities are not read", "write their text out in full")

    parser.StartElementHandler, parser.EntityDeclHandler = start, entity
    parser.EndElementHandler = lambda _: enclosing.pop()
    content = _content(file)
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        last = enclosing[-1]
        hint = f"check the quotes, and that <{last.name}> of line {last.line} is closed"
        message = f"this is not valid XML: {expat.ErrorString(error.code)}"
        place = Tag(file, error.lineno, "", {})
        raise place.error(message, hint if last.name else "is it a URDF file?") from None
    except (LookupError, ValueError) as error:
        raise top.error(
            f"the file's encoding cannot be read: {error}", "save it as UTF-8"
        ) from None
    (robot,) = top.children
    if robot.name != "robot":
        hint = "convert it to URDF" if robot.name in ("sdf", "mujoco") else "is it a URDF file?"
        raise robot.error(f"the outermost element is <{robot.name}>, not <robot>", hint)
    return robot


def _content(file: Path) -> bytes:
    hint = "the path starts from the folder of the problem file"
    try:
        if not file.is_file():
            raise Fault(f"there is no URDF file {file}", hint, ("urdf",))
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Fault(
            f"cannot read the URDF file {file}: {error.strerror}", hint, ("urdf",)
        ) from None
    if len(content) > MAX_BYTES:
        raise Fault(f"{file} is larger than 16 MiB", "is it a URDF file?", ("urdf",))
    return content
