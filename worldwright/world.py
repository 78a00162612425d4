"""A world, as the library's users hold it."""

from worldwright.facets.debugging import Debugging
from worldwright.facets.exchanging import Exchanging
from worldwright.facets.finding import Finding
from worldwright.facets.looking import Looking
from worldwright.facets.picturing import Picturing


class World(Exchanging, Debugging, Picturing, Finding, Looking):
    """Reads see the newest version unless they name another. It is safe to share between threads."""
