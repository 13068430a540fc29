"""A file's format number and its kind of problem."""

from mechsolve.model.faults import Fault, suggestion
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.source import Source

FORMAT = 1


def problem_kind(source: Source, kinds: list[str]) -> str:
    """Checked before all else, since a newer format may have keys that are unknown here."""
    version = source.data.get("format", FORMAT)
    kind = str(source.data.get("kind", "mechanism")).strip().lower()
    if type(version) is not int or version < 1:
        fault = Fault("`format` must be a whole number", f"write format = {FORMAT}", ("format",))
    elif version > FORMAT:
        message = f"the file has format {version}, and this version reads format {FORMAT}"
        fault = Fault(message, "upgrade mechsolve", ("format",))
    elif kind not in kinds:
        message = f'this version cannot solve problems of the kind "{kind}"'
        fault = Fault(message, suggestion(kind, kinds), ("kind",))
    else:
        return kind
    raise BadInput(source.diagnose(fault))
