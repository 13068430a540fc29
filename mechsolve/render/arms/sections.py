"""For now: the parts of an arm's solution that do not make a document yet."""

from mechsolve.document.words import RawTeX
from mechsolve.render.arms.page import ArmPage, Part
from mechsolve.render.old import Old


def opening(page: ArmPage) -> tuple[list[RawTeX], list[RawTeX]]:
    """Their data and their requests, for the statement."""
    from mechsolve.render.arms.motion import statement as of_motion

    motion, asks = page.solved.get("motion"), []
    givens = of_motion.givens(page, motion) if motion else ""
    if motion:
        asks.append(of_motion.asks(page, motion))
    return [RawTeX(givens)], list(map(RawTeX, asks))


def part(page: ArmPage, topic: str, word: str) -> Part:
    if not page.short_names:
        page.abbreviate()
    from mechsolve.render.arms.motion.parts import PARTS

    return PARTS[word](page, page.solved[topic])


def key(page: ArmPage, section: Old) -> str:
    return section.facts.key
