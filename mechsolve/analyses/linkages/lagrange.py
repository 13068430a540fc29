"""Lagrange's equations with multipliers, and without them where the loops allow."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import simplest, size, tidy
from mechsolve.analyses.linkages.equivalent import AsOneBody, as_one_body
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.trees.energies import energy
from mechsolve.analyses.trees.lagrange import effort_named, virtual_work
from mechsolve.derive.lagrange.equations import Row
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.pages import View
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim

SECTION = "lagrange"
LONGEST_SOLVED = 14  # symbols


@dataclass(frozen=True)
class Reduced:
    """The equations without the multipliers."""

    followers: list[Step]
    rates: list[Step]
    equations: list[Step]
    acceleration: Step | None  # of a single freedom, if it is short


@dataclass(frozen=True)
class MultipliersView(View):
    template = "linkages/lagrange"

    T: Name
    U: Name
    L: Name
    Q: Name
    Phi: Name
    multiplier: Name
    loops: int
    coordinates: list[Name]
    drives: int
    is_free: bool
    kinetic: Step | None
    potential: Step | None
    has_weights: bool
    efforts: list[Phrase]
    work: Step | None
    constraints: list[Step]
    equations: list[Step]
    as_forces: list[Step]  # each multiplier, if the free bodies have named its force
    reduced: Reduced | None
    single: AsOneBody | None


@dataclass(frozen=True)
class MultipliersKey(View):
    template = "linkages/lagrange-key"

    equations: list[Step]


def view(page: LinkagePage) -> MultipliersView:
    method, linkage, namer = page.derivation.lagrange, page.linkage, page.namer
    T, U = page.energy_name("T", method.kinetic), page.energy_name("U", method.potential)
    stem = "lambda" if namer.is_free("lambda_1") else "Lambda"
    multipliers = {
        force: page.fresh(f"{stem}_1", means=Sum.of(force))
        for force in page.derivation.names.tensions
    }
    free = namer.is_free("Phi_1") and namer.is_free("Phi")
    Phi = Name("Phi") if free else Name("C", font=Font.SCRIPT)
    printer = Printer(page.notation.renamed(multipliers))
    named = multipliers.items() if "newton-euler" in page.sections else ()
    return MultipliersView(
        T=T,
        U=U,
        L=page.energy_name("L"),
        Q=page.energy_name("Q"),
        Phi=Phi,
        multiplier=Name(stem),
        loops=len(page.loops),
        coordinates=list(map(page.name, linkage.owners)),
        drives=len(linkage.motion),
        is_free=bool(linkage.independent),
        kinetic=energy(page, T, method.kinetic_terms, page.label(SECTION, "T")),
        potential=energy(page, U, method.potential_terms, page.label(SECTION, "U")),
        has_weights=any(term.kind == "weight" for term in method.potential_terms),
        efforts=[effort_named(page, effort) for effort in method.efforts],
        work=virtual_work(page, without=list(multipliers)) if method.efforts else None,
        constraints=[
            _constraint(page, Phi, *pair) for pair in enumerate(page.analysis.violations, 1)
        ],
        equations=[_equation(page, printer, q, row) for q, row in method.rows.items()],
        as_forces=[page.step(name, page.name(force)) for force, name in named],
        reduced=_reduced(page),
        single=as_one_body(page),
    )


def key(section: MultipliersView) -> MultipliersKey | None:
    steps: list[Step | None] = []
    if reduced := section.reduced:
        steps = [*reduced.equations, reduced.acceleration]
    elif single := section.single:
        steps = [single.equation, single.inertia, single.force, *single.coefficients]
    return MultipliersKey([step.numbered(None) for step in steps if step]) if steps else None


def _constraint(page: LinkagePage, Phi: Name, index: int, violation: Sum) -> Step:
    name, formula = (
        Name(Phi.letter, str(index), font=Phi.font, means=violation),
        page.math(violation),
    )
    named = page.step(name, formula, label=page.label(SECTION, "Phi", index))
    return named.continued(page.on_assembly(formula, ZERO, dimension=dim.LENGTH))


def _equation(page: LinkagePage, printer: Printer, q: Symbol, row: Row) -> Step:
    """With the multipliers' terms on the left, after the others."""
    forces = page.derivation.names.tensions
    own = page.math.terms(tidy(row.equation.lhs.subs(page.analysis.unaccelerated)))
    loops = printer.terms(-row.force.part_with(forces), lead_positive=not own)
    left, right = m.signed([*own, *loops]), row.force.at_zero(forces)
    return page.equation(left, right, row.equation.residual, label=page.label(SECTION, q))


def _reduced(page: LinkagePage) -> Reduced | None:
    reduction, linkage = page.worked.reduction, page.linkage
    if reduction is None or not reduction.equations:
        return None
    following = [q for q in linkage.owners if q in linkage.dependent]
    (p, first), *others = reduction.equations.items()
    return Reduced(
        followers=[
            page.on_assembly(page.name(q), page.inline.whole(angle), dimension=dim.ANGLE)
            for q, angle in reduction.followers.items()
            if q in following
        ],
        rates=[
            page.on_assembly(
                page.name(dot(q)), reduction.motion[dot(q)], dimension=linkage.coordinates[q]
            )
            for q in following
            if q not in reduction.followers
        ],
        equations=[_of_input(page, *pair) for pair in reduction.equations.items()],
        acceleration=None if others or linkage.motion else _acceleration(page, p, first),
    )


def _of_input(page: LinkagePage, p: Symbol, equation: Equation) -> Step:
    """A drive stands alone on the left."""
    label, residual = page.label(SECTION, "reduced", p), equation.residual
    if drive := page.derivation.names.drives.get(p):
        value = tidy(residual.at_zero([drive]))
        return page.equation(page.name(drive), value, residual, factor=-1, label=label)
    return page.line(equation, label)


def _acceleration(page: LinkagePage, p: Symbol, equation: Equation) -> Step | None:
    residual = equation.residual
    if not (inertia := residual.diff(ddot(p))):
        return None
    values = page.linkage.signs.at(page.values).given
    solved = simplest(-residual.at_zero([ddot(p)]) / inertia, values)
    if size(solved) > LONGEST_SOLVED or equation.lhs == Sum.of(ddot(p)):
        return None
    return page.equation(page.name(ddot(p)), page.math(solved), residual / inertia, on=page.closed)
