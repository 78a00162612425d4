"""A world, as the library's users hold it."""

from worldwright.facets.exchanging import Exchanging
from worldwright.facets.finding import Finding
from worldwright.facets.looking import Looking
from worldwright.facets.picturing import Picturing
from worldwright.facets.playing import Playing
from worldwright.facets.remembering import Remembering


class World(Exchanging, Playing, Remembering, Picturing, Finding, Looking):
    """Reads see the newest version unless they name another. It is safe to share between threads."""
