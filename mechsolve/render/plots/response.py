"""Amplitude, phase and transmissibility against the forcing frequency."""

import numpy as np
from matplotlib.ticker import LogLocator

from mechsolve.render.plots import canvas
from mechsolve.render.tex import numbers
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.response import Response

_DASHES = ("-", "--", "-.", ":")
_COLOURS = (canvas.INK, canvas.BLUE, canvas.RED)


def response_plot(response: Response) -> bytes:
    mechanism, given = response.derivation.mechanism, abs(response.frequency)
    naturals = response.vibration.frequencies or [given]
    low, high = min(*naturals, given) / 6, max(*naturals, given) * 4
    # An even count of steps in an odd ratio never lands on an undamped resonance.
    frequencies = np.geomspace(low * 1.0001, high, 500)
    ratios = (frequencies / given).tolist()
    phasors = np.array([response.phasors(ratio) for ratio in ratios]).T
    lags = np.degrees(np.array([response.lags(ratio) for ratio in ratios]).T)
    units = [mechanism.units.preferred(mechanism.coordinates[q]) for q in mechanism.independent]
    kinds = list(dict.fromkeys(units))
    with canvas.plot_style():
        figure, panels = canvas.stacked(
            [1.3] * len(kinds) + [0.95] + [1.15] * bool(response.transmission)
        )
        phase, ends = panels[len(kinds)], {id(axes): [] for axes in panels}  # type: ignore[var-annotated]
        for index, (q, unit) in enumerate(zip(mechanism.independent, units, strict=True)):
            if not abs(phasors[index]).max():
                continue
            colour, amplitude = _COLOURS[index % 3], panels[kinds.index(unit)]
            sizes, lag = abs(phasors[index]) / unit.in_si, lags[index].copy()
            lag[1:][abs(np.diff(lag)) > 200] = np.nan
            amplitude.loglog(frequencies, sizes, _DASHES[index % 4], color=colour)
            amplitude.plot(
                given,
                abs(response.phasors()[index]) / unit.in_si,
                "o",
                color=colour,
                markersize=3.5,
            )
            amplitude.set_ylabel(canvas.axis_title("", unit.text, "amplitude"))
            phase.semilogx(frequencies, lag, _DASHES[index % 4], color=colour)
            ends[id(amplitude)].append((sizes[-1], f"${symbol_tex(q.name)}$", colour))
            ends[id(phase)].append((lag[-1], f"${symbol_tex(q.name)}$", colour))
        phase.set_yticks(
            [
                a
                for a in range(-90, 271, 90)
                if np.nanmin(lags) - 60 < a < max(np.nanmax(lags), 130) + 60
            ]
        )
        phase.set_ylabel(canvas.axis_title("", "deg", "lag"))
        if response.transmission:
            panels[-1].loglog(
                frequencies, [response.transmissibility(r) for r in ratios], color=canvas.INK
            )
            panels[-1].plot(
                given, response.transmissibility(), "o", color=canvas.INK, markersize=3.5
            )
            panels[-1].axhline(1, color=canvas.GREY, linewidth=0.5)
            panels[-1].set_ylabel("transmissibility")
        for axes in panels:
            axes.set(xscale="log", xlim=(low, high))
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter(lambda x, _: f"${numbers.number(x, trim=True)}$")
            axes.minorticks_off()
            for natural in response.vibration.frequencies:
                axes.axvline(natural, color=canvas.GREY, linewidth=0.5, linestyle="--")
            if ends[id(axes)]:
                canvas.label_ends(axes, ends[id(axes)])
        panels[-1].set_xlabel(canvas.axis_title("", "rad/s", "forcing frequency"))
        return canvas.as_pdf(figure)
