"""The singular curves, the region with its barriers, and the sweep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from mechsolve.document.plots import Array, Axis, Curve, Label, Map, Panel, Plot, Points, Style
from mechsolve.document.words import Phrase
from mechsolve.simulate.workspaces.outline import Stretch
from mechsolve.simulate.workspaces.reach import Junction, Reach

SWEEP_SHOWN = 3000
WIDEST = 4.3  # inches
_SHARES = (0.5, 0.42, 0.58, 0.33, 0.67, 0.25, 0.75, 0.15, 0.85)  # of a curve, for its number


@dataclass(frozen=True)
class WorkspacePlots:
    """`reach` gives its lengths in units of the arm's size."""

    reach: Reach
    x: Axis
    y: Axis
    numbered: Mapping[Stretch, int]

    def singular_curves(self, lettered: Mapping[Junction, str]) -> Plot:
        return Plot("singular-curves", lambda: self._singular_curves(lettered))

    def region(self, barriers: Sequence[Stretch], posed: Sequence[Stretch]) -> Plot:
        """With the arm drawn at the middle of each stretch that is `posed`."""
        return Plot("workspace", lambda: self._region(barriers, posed))

    def sweep(self, tools: Array) -> Plot:
        return Plot("sweep", lambda: self._sweep(tools))

    def _singular_curves(self, lettered: Mapping[Junction, str]) -> Map:
        reach, ray = self.reach, self.reach.ray
        curves = [self._curve((own.outputs for own in reach.curves), Style.SINGULAR)]
        if ray:
            end = reach.linkage.criterion.output(ray.point[None])[0]
            curves += [*self._arm(ray.poses[0], 0.35), *self._arm(ray.point)]
            curves.append(self._curve([np.array([ray.start, end])], Style.RAY))
        letters: dict[tuple[float, ...], list[str]] = {}
        for junction, letter in lettered.items():
            letters.setdefault(tuple(np.round(junction.place, 4)), []).append(letter)
        places = np.reshape(list(letters), (-1, 2))
        curves.append(self._curve([places], Style.JUNCTION))
        labels = [
            Label(",".join(own), [place], Style.JUNCTION)
            for place, own in zip(self._metres(places), letters.values(), strict=True)
        ]
        return Map([Panel(self.x, self.y, curves, labels=labels)], self._room())

    def _region(self, barriers: Sequence[Stretch], posed: Sequence[Stretch]) -> Map:
        rings = self._rings()
        curves = [self._curve(rings, Style.BOUNDARY, name=Phrase("plots.boundary"))]
        for own in (stretch.curves[0] for stretch in barriers):
            name, side = Phrase("plots.barrier"), own.normals @ [1, 1j]
            curves.append(self._curve([own.outputs], Style.BARRIER, name=name, hatched=side))
        for kind, style, key in (
            ("crossable", Style.CROSSABLE, "plots.crossable"),
            ("flat", Style.UNDECIDED, "plots.undecided"),
        ):
            if lines := [own.outputs for own in self.reach.curves if own.kind == kind]:
                curves.append(self._curve(lines, style, name=Phrase(key)))
        curves += [part for stretch in posed for part in self._arm(stretch.sample)]
        labels = [self._number(stretch, stretch in posed) for stretch in self.numbered]
        region = list(map(self._metres, rings))
        return Map([Panel(self.x, self.y, curves, region=region, labels=labels)], self._room())

    def _sweep(self, tools: Array) -> Map:
        samples = self._curve([tools[:SWEEP_SHOWN]], Style.SAMPLE)
        curves = [samples, self._curve(self._rings(), Style.BOUNDARY)]
        return Map([Panel(self.x, self.y, curves)], 1.7 + 1.7j)

    def _number(self, stretch: Stretch, posed: bool) -> Label:
        shares = _SHARES[3:] if posed else _SHARES
        places = shapely.LineString(stretch.line).interpolate(shares, normalized=True)
        anchors = self._metres(shapely.get_coordinates(places)).tolist()
        style = Style.BARRIER if stretch.kind == "barrier" else Style.BOUNDARY
        return Label(str(self.numbered[stretch]), anchors, style)

    def _arm(self, point: Array, shade: float = 1.0) -> list[Curve]:
        skeleton = self.reach.linkage.skeleton(point)
        return [
            self._curve([skeleton.line], Style.ARM, shade=shade),
            self._curve([skeleton.pins], Style.ARM_PIN),
            self._curve([skeleton.slides], Style.ARM_SLIDE),
            self._curve([skeleton.line[-1:]], Style.ARM_TOOL),
            self._curve([skeleton.line[:1]], Style.ARM_BASE),
        ]

    def _rings(self) -> list[Array]:
        rings = shapely.get_rings(shapely.get_parts(self.reach.region.simplify(2e-4)))
        return [np.array(ring.coords) for ring in rings]

    def _room(self) -> complex:
        """A plain region needs less."""
        crossable = sum(curve.kind == "crossable" for curve in self.reach.curves)
        return complex(WIDEST, np.clip(2.0 + 0.09 * (len(self.numbered) + crossable / 2), 2.2, 4.1))

    def _curve(self, lines: Iterable[Array], style: Style, **rest: Any) -> Curve:
        return Curve.through(list(map(self._metres, lines)), style, **rest)

    def _metres(self, points: Array) -> Points:
        return np.reshape(points, (-1, 2)).astype(complex) @ [1, 1j] * self.reach.linkage.size
