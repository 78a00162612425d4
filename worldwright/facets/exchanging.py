"""Exports and imports."""

from worldwright.facets.changing import Changing


class Exchanging(Changing):
    pass
