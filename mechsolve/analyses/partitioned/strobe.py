"""A numeric solution's frames, at equal steps of time."""

from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.document.plots import Plot, Strobe
from mechsolve.document.words import Phrase
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory

FRAMES = 6


def strobe_plot(page: NumericPage, run: PartitionedTrajectory) -> Plot:
    """It has a caption. It is empty where the frames would not move, or not be true."""

    def gather() -> Strobe | None:
        from mechsolve.analyses.simulation.planar_strobes import film  # it loads shapely

        times = [run.duration * count / FRAMES for count in range(1, FRAMES + 1)]
        frames = film(page, page.start, times, list(map(run.at, times)))
        return Strobe(frames, Phrase("plots.frames_caption")) if frames else None

    return Plot("strobe", gather)
