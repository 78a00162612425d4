"""Metres as longitude and latitude. The world's (0, 0) lies at 0°, 0° for every export, so that they all line up."""

import math

METRES_PER_DEGREE = 6_378_137 * math.pi / 180
DECIMALS = 9
"""A tenth of a millimetre."""
MEMBER = "worldwright"
"""The member of a GeoJSON file that records the transform."""
TRANSFORM = {
    "metres_per_degree": METRES_PER_DEGREE,
    "formula": "x = longitude * metres_per_degree, y = latitude * metres_per_degree",
    "projected_crs": "EPSG:4087",
}


def degrees(x: float, y: float) -> tuple[float, float]:
    return round(x / METRES_PER_DEGREE, DECIMALS), min(max(round(y / METRES_PER_DEGREE, DECIMALS), -90), 90)
