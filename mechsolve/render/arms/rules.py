"""The steps of the recursions as formulae: in general, and for one link without its zero terms."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.spatial import Vector
from mechsolve.render.arms.notation import (
    bold,
    in_frame,
    link_vector,
    position,
    rotation,
    unit_vector,
)
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.tex.printer import BREAK

Steps = Mapping[tuple[str, int | None], Vector]
CROSS = r"\times "


@dataclass(frozen=True)
class Rules:
    """A factor that is zero is an empty string, and so is any product that holds it."""

    page: ArmPage
    link: int | None = None  # None is any link
    steps: Steps | None = None  # what is not among them is zero
    static: bool = False

    def __getitem__(self, what: str) -> str:
        return _sum(getattr(self, f"_{what}")())

    @property
    def own(self) -> str:
        return "i" if self.link is None else self.page.frame(self.link)

    @property
    def axis(self) -> str:
        convention = self.page.arm.convention
        if convention is None:
            return in_frame(self.own, rf"\hat{{{bold('K')}}}_{{{self.own}}}")
        return in_frame(self.own, unit_vector(2, self._parent if self._distal else self.own))

    @property
    def _distal(self) -> bool:
        return self.page.arm.convention == "standard"

    @property
    def _parent(self) -> str:
        if self.link is None:
            return "p" if branches(self.page) else "i-1"
        return self.page.frame(self.page.arm.links[self.link].parent)

    def _known(self, what: str, link: int | None, name: str) -> str:
        return link_vector(what, name) * bool(self.steps is None or self.steps.get((what, link)))

    def _here(self, what: str) -> str:
        return self._known(what, self.link, self.own)

    def _before(self, what: str) -> str:
        parent = None if self.link is None else self.page.arm.links[self.link].parent
        return self._known(what, parent, self._parent)

    def _has(self, part: str, link: int | None) -> bool:
        """Whether a link has a `lead`, a `reach`, a `com`, a `mass` or an `inertia`."""
        if link is None:
            return {"lead": not self._distal, "reach": self._distal}.get(part, True)
        assert self.page.symbolic
        return bool(getattr(self.page.symbolic.chain.members[link], part))

    @property
    def _lead(self) -> str:
        return position(self._parent, self.own) * self._has("lead", self.link)

    @property
    def _reach(self) -> str:
        return in_frame(self.own, f"{bold('r')}_{{{self.own}}}") * self._has("reach", self.link)

    @property
    def _com(self) -> str:
        return position(self.own, f"C_{{{self.own}}}") * self._has("com", self.link)

    def _joint(self, revolute: bool, order: int) -> str:
        """The rate or the acceleration along the axis, for a joint of this kind."""
        links = self.page.arm.links
        if self.link is None:
            letter = r"\theta" if revolute else "d"
            rate = rf"\{'d' * order}ot{{{letter}}}_i"
            return rf"{rate}\,{self.axis}" * any(link.revolute == revolute for link in links)
        rate = self.page.tex((dot, ddot)[order - 1](links[self.link].coordinate))
        return rf"{rate}\,{self.axis}" * (links[self.link].revolute == revolute)

    def _turned(self, *terms: str) -> str:
        return _product(r"\,", rotation(self.own, self._parent), _group(terms))

    def _spin(self) -> list[str]:
        return [self._turned(self._before("spin")), self._joint(True, 1)]

    def _velocity(self) -> list[str]:
        swing = _product(CROSS, self._before("spin"), self._lead)
        own = _product(CROSS, self._here("spin"), self._reach)
        return [self._turned(self._before("velocity"), swing), own, self._joint(False, 1)]

    def _spin_rate(self) -> list[str]:
        turning = _product(CROSS, self._turned(self._before("spin")), self._joint(True, 1))
        return [self._turned(self._before("spin_rate")), turning, self._joint(True, 2)]

    def _acceleration(self) -> list[str]:
        carried = _relative(self._before("spin"), self._before("spin_rate"), self._lead)
        coriolis = _product(CROSS, self._here("spin"), self._joint(False, 1))
        return [
            self._turned(self._before("acceleration"), *carried),
            *_relative(self._here("spin"), self._here("spin_rate"), self._reach),
            _product(r"\,", "2", coriolis),
            self._joint(False, 2),
        ]

    def _centre(self) -> list[str]:
        relative = _relative(self._here("spin"), self._here("spin_rate"), self._com)
        return [self._here("acceleration"), *relative]

    def _resultant(self) -> list[str]:
        if self.link is None:
            return [rf"m_i\,{self._here('centre')}"]
        mass = self.page.arm.links[self.link].mass
        return [_product(r"\,", self.page.math.factor(mass) * bool(mass), self._here("centre"))]

    def _couple(self) -> list[str]:
        tensor = f"{bold('I')}_{{{self.own}}}" * self._has("inertia", self.link)
        momentum = _product(r"\,", tensor, self._here("spin"))
        gyroscopic = _product(CROSS, self._here("spin"), momentum)
        return [_product(r"\,", tensor, self._here("spin_rate")), gyroscopic]

    def _outboard(self, what: str) -> list[tuple[str, str]]:
        """Each load that the link passes on, in the link's axes, and its lever from the joint."""
        arm, own = self.page.arm, self.own
        if self.link is None:
            child = "j" if branches(self.page) else "i+1"
            lever = self._reach or position(own, child)
            return [(rf"{rotation(own, child)}\,{link_vector(what, child)}", lever)]
        found = [
            (
                _product(r"\,", rotation(own, str(j + 1)), self._known(what, j, str(j + 1))),
                self._reach or position(own, str(j + 1)) * self._has("lead", j),
            )
            for j in arm.children(self.link)
        ]
        if self.static and self.link == arm.tool.link and self.steps:
            offset = position(own, self.page.tool) * bool(arm.tool.placement.origin)
            load = tool_load_name(self.page, what) * bool(self.steps.get((what, -1)))
            found.append((load, _group([self._reach, offset])))
        return found

    def _over_children(self, terms: list[str]) -> list[str]:
        summed = self.link is None and branches(self.page)
        return [rf"\textstyle\sum_j{_group(terms)}"] if summed else terms

    def _force(self) -> list[str]:
        passed = self._over_children([load for load, _ in self._outboard("force")])
        return [*[self._here("resultant")] * (not self.static), *passed]

    def _moment(self) -> list[str]:
        lever = _group([self._reach, self._com])
        inertial = [self._here("couple"), _product(CROSS, lever, self._here("resultant"))]
        passed = [load for load, _ in self._outboard("moment")]
        passed += [_product(CROSS, arm, load) for load, arm in self._outboard("force")]
        return [*inertial * (not self.static), *self._over_children(passed)]


def tool_load_name(page: ArmPage, what: str, axis: int | None = None) -> str:
    """The force or the moment that the tool exerts, or a component of it."""
    return link_vector(what, str(len(page.arm.links) + 1), axis).replace(
        f"^{{{len(page.arm.links) + 1}}}", f"^{{{page.tool}}}", 1
    )


def branches(page: ArmPage) -> bool:
    return any(link.parent != (i - 1 if i else None) for i, link in enumerate(page.arm.links))


def _sum(terms: Iterable[str]) -> str:
    return f"{BREAK}+".join(filter(None, terms))


def _group(terms: Iterable[str]) -> str:
    kept = list(filter(None, terms))
    return rf"\bigl({'+'.join(kept)}\bigr)" if kept[1:] else "".join(kept)


def _product(sign: str, *factors: str) -> str:
    return sign.join(factors) if all(factors) else ""


def _relative(spin: str, spin_rate: str, lever: str) -> list[str]:
    swing = _product(CROSS, spin, lever)
    return [_product(CROSS, spin_rate, lever), _product(CROSS, spin, swing and f"({swing})")]
