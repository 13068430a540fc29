"""XML elements that know their line, and the numbers in their attributes."""

import codecs
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from mechsolve.model.faults import Fault
from mechsolve.spec.diagnostics import BadInput, Diagnostic

MAX_BYTES = 1 << 24
LARGEST = 1e15  # beyond any machine, and its square is still a float
NOUGHT = 1e-12
_XACRO = "expand it first: xacro robot.urdf.xacro > robot.urdf"
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE)
_UNREAD = {"visual", "collision", "material", "gazebo", "transmission", "ros2_control"}


@dataclass(eq=False)
class Tag:
    file: Path
    line: int
    name: str
    attributes: dict[str, str]
    children: list["Tag"] = field(default_factory=list)

    def error(self, message: str, hint: str) -> BadInput:
        return BadInput(Diagnostic(self.file, self.line, message, hint))

    def all(self, name: str) -> list["Tag"]:
        """Direct children only: a <joint> in a <transmission> is a reference, not a joint."""
        return [child for child in self.children if child.name == name]

    def optional(self, name: str) -> "Tag":
        """An absent element reads as one with no attributes. One that is repeated must agree."""
        first, *others = self.all(name) or [Tag(self.file, self.line, name, {})]
        for other in others:
            if other._words() != first._words():
                hint = f"remove this one or the one on line {first.line}"
                raise other.error(f"{self} has more than one <{name}>, and they differ", hint)
        return first

    def _words(self) -> tuple[object, ...]:
        values = {
            key: [float(word) if NUMBER.fullmatch(word) else word for word in text.split()]
            for key, text in self.attributes.items()
        }
        return self.name, values, [child._words() for child in self.children]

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

    def numbers(self, attribute: str, count: int, default: str | None = None) -> list[float]:
        text = self.text(attribute) if attribute in self.attributes or not default else default
        words = re.split(r",?\s+", text)
        if len(words) != count or not all(map(NUMBER.fullmatch, words)):
            wanted = {1: "one number", 3: "three numbers", 4: "four numbers"}[count]
            hint = "write plain SI numbers, with decimal points, no units and spaces between them"
            raise self.error(f'`{attribute}` of {self} must be {wanted}, not "{text}"', hint)
        values = list(map(float, words))
        if not all(math.isfinite(x) and abs(x) < LARGEST for x in values) and self.name != "limit":
            raise self.error(f'`{attribute}` of {self} is too large: "{text}"', "use SI units")
        return values

    def amount(self, attribute: str, default: str | None = None, rounding: float = 0) -> float:
        """What is negative by no more than `rounding` is an exporter's zero."""
        (value,) = self.numbers(attribute, 1, default)
        if value < -max(rounding, NOUGHT):
            raise self.error(f"`{attribute}` of {self} is negative: {value:g}", "check its sign")
        return max(value, 0.0)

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
        if name.startswith("xacro:") and _may_add_parts(name, enclosing):
            raise tag.error(f"<{name}> shows that this is a xacro file, not URDF", _XACRO)
        enclosing[-1].children.append(tag)
        enclosing.append(tag)

    def entity(*_: object) -> None:
        raise here().error("XML entities are not read", "write their text out in full")

    parser.StartElementHandler, parser.EntityDeclHandler = start, entity
    parser.EndElementHandler = lambda _: enclosing.pop()
    content = _well_formed(_content(file))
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


def _may_add_parts(xacro: str, enclosing: list[Tag]) -> bool:
    declares = xacro in ("xacro:property", "xacro:arg")
    return not declares and _UNREAD.isdisjoint(tag.name for tag in enclosing)


def _well_formed(content: bytes) -> bytes:
    """Mends what ROS's parser lets pass and XML does not. Every element stays on its line.

    That is text before the declaration, anything in a comment, and a bare ampersand.
    """
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content
    content = re.sub(
        rb"<!--.*?(-->|\Z)|<!\[CDATA\[.*?(\]\]>|\Z)",
        lambda found: b"\n" * found[0].count(b"\n"),
        content.removeprefix(codecs.BOM_UTF8).rstrip(b"\0 \t\r\n"),
        flags=re.DOTALL,
    )
    content = re.sub(rb"\A(\s+)(<\?xml\s[^>]*>)", rb"\2\1", content)
    return re.sub(rb"&(?!#?\w+;)", b"&amp;", content)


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
