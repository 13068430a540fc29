"""A solution's figures one by one, for slides."""

import math
import re
import shutil
from collections import Counter
from pathlib import Path

from mechsolve.render import programs
from mechsolve.render.document import Rendered

PNG_DOTS_PER_INCH = 300
_PICTURE = re.compile(r"\\begin\{tikzpicture\}.*?\\end\{tikzpicture\}", re.DOTALL)


def pictures(rendered: Rendered) -> dict[str, str]:
    """The TikZ of each drawing, by its section and its place there: newton-euler-2."""
    found: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for section in rendered.sections:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", section.name).strip("-") or "figure"
        for picture in _PICTURE.findall(section.tex):
            counts[stem] += 1
            found[f"{stem}-{counts[stem]}"] = picture
    return found


def can_convert() -> bool:
    return shutil.which("pdftocairo") is not None


def convert(pdf: Path, form: str) -> None:
    """Leaves an SVG or a PNG beside the PDF."""
    options = {
        "svg": ["-svg", pdf.name, f"{pdf.stem}.svg"],
        "png": ["-png", "-singlefile", "-r", str(PNG_DOTS_PER_INCH), pdf.name, pdf.stem],
    }
    status, errors = programs.run(["pdftocairo", *options[form]], math.inf, cwd=pdf.parent)
    if status:
        raise OSError(0, f"pdftocairo failed: {errors.strip()}", pdf)
