"""How the design enters the stiffness equations."""

from dataclasses import dataclass

from mechsolve.analyses import matrices
from mechsolve.analyses.trusses.gradients import MOST_IN_SYMBOLS, by_variable
from mechsolve.analyses.trusses.page import Letters, TrussPage
from mechsolve.analyses.trusses.vectors import Vectors, bold
from mechsolve.derive.trusses.formulae import Formulae
from mechsolve.document.mathematics import Derivative, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase, Reference
from mechsolve.simulate.trusses.sensitivity import cleaned


@dataclass(frozen=True)
class Rates(View):
    template = "trusses/rates"

    letters: Letters
    law: Reference | None
    stiffness: Reference | None
    variables: list[Name]
    changes: list[str]  # the kinds of data that depend on the design
    in_symbols: list[list[Step]]
    pseudo_loads: Vectors | None


def rates(page: TrussPage) -> Rates:
    solved, formulae, loads = page.solved, page.solution.closed.formulae, None
    moved = abs(solved.analysis.design.first).sum(axis=1)
    if page.truss.has_numbers:
        force = abs(solved.response("force")).max()
        columns = cleaned(solved.analysis.pseudo_loads.toarray(), force / solved.scales)
        caption = Phrase("trusses.pseudo_loads")
        loads = by_variable(page, "r", columns, page.second.pseudo_loads, "force", caption)
    return Rates(
        page.letters,
        page.ref("rates"),
        page.ref("stiffness"),
        list(map(page.name, page.truss.design)),
        [key for key, part in solved.layout.data.items() if moved[part].any()],
        _rates_in_symbols(page, formulae) if formulae else [],
        loads,
    )


def _rates_in_symbols(page: TrussPage, formulae: Formulae) -> list[list[Step]]:
    displays = []
    for j, variable in enumerate(page.truss.design[: 2 * MOST_IN_SYMBOLS]):
        rate, by = formulae.derivative(variable), (page.name(variable),)

        def entry(row: int, column: int, by: tuple[Name] = by) -> Derivative:
            return Derivative(Name("K", subscript(row, column)), by, None)

        whole = Derivative(bold("K", None), by, page.second.stiffness_rate(j))
        stiffness = matrices.matrix(page, whole, rate.stiffness, entry)
        whole = Derivative(bold("Q", None), by, page.second.load_rate(j))
        entries = [Derivative(Name("Q", subscript(k)), by, None) for k in range(len(rate.loads))]
        loads = matrices.column(page, whole, rate.loads, entries)
        # Those that are zero have been checked too, since the page says that they are.
        if any(map(any, rate.stiffness)):
            displays.append(stiffness)
        if any(rate.loads):
            displays.append(loads)
    return displays
