"""For the views that do not make a document yet."""

from types import SimpleNamespace
from typing import Any

from mechsolve.figures import arms


def velocities(page: Any, steps: Any) -> Any:
    figure = arms.velocity_figure(page.new.drawing, steps)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))


def accelerations(page: Any, steps: Any) -> Any:
    figure = arms.acceleration_figure(page.new.drawing, steps)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))


def static_links(page: Any, steps: Any) -> Any:
    figure = arms.statics_figure(page.new.drawing, steps)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))


def free_body(page: Any, steps: Any, link: Any) -> Any:
    figure = arms.free_body_figure(page.new.drawing, steps, link)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))
