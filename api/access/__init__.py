"""The one guard before every route: where a request comes from, who sends it, and whether they may."""
