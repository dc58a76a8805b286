"""The choice between the two light models."""

from ..level import Level
from .interface import LightModel
from .planar.model import PlanarModel
from .sky import sky_of
from .traced.model import TracedModel


def light_model(level: Level) -> LightModel:
    """Return the planar model, which is several times quicker, if it can light this level."""
    is_planar = not level.has_heights and level.settings.walls == "square" and not sky_of(level)
    return PlanarModel(level) if is_planar and level.square_cells == 1 else TracedModel(level)
