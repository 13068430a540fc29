"""A file's format number and its kind of problem."""

from mechsolve.model.faults import Fault, suggestion
from mechsolve.spec.source import Source

FORMAT = 1


def check_format(source: Source) -> None:
    """Checked before all else, since a newer format may have keys that are unknown here."""
    version = source.data.get("format", FORMAT)
    if type(version) is not int or version < 1:
        hint = f"write format = {FORMAT}"
        source.refuse([Fault("`format` must be a whole number", hint, ("format",))])
    if version > FORMAT:
        message = f"the file has format {version}, and this version reads format {FORMAT}"
        source.refuse([Fault(message, "upgrade mechsolve", ("format",))])


def problem_kind(source: Source, kinds: list[str]) -> str:
    check_format(source)
    kind = str(source.data.get("kind", "mechanism")).strip().lower()
    if kind not in kinds:
        message = f'this version cannot solve problems of the kind "{kind}"'
        source.refuse([Fault(message, suggestion(kind, kinds), ("kind",))])
    return kind
