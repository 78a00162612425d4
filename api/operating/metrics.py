"""The server's own metrics, beside the library's. No label holds a world or a person."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import REGISTRY, Gauge, Histogram, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from world_record.errors import StorageError
from worldwright.hosting import Hosting
from worldwright.metrics import WAITS_S
from worldwright.studio import Studio

REQUEST_SECONDS = Histogram("worldwright_request_seconds", "HTTP requests.", ["route", "status"], buckets=WAITS_S)
CONNECTIONS = Gauge("worldwright_connections", "Requests under way, and open WebSockets.", ["type"])


class _StudioCollector(Collector):
    def __init__(self, studio: Studio) -> None:
        self._studio = studio

    def collect(self) -> Iterator[Metric]:
        cache = Hosting(self._studio).cache_use()
        yield CounterMetricFamily("worldwright_tile_cache_hits", "Compiled land that was at hand.", cache.hits)
        yield CounterMetricFamily("worldwright_tile_cache_misses", "Land that had to be compiled.", cache.misses)
        yield GaugeMetricFamily("worldwright_tile_cache_bytes", "Memory that compiled land holds.", cache.used_bytes)
        yield GaugeMetricFamily("worldwright_tile_cache_limit_bytes", "The most that it may.", cache.limit_bytes)
        with suppress(StorageError):  # the other metrics matter most while the database is down
            left = GaugeMetricFamily("worldwright_model_budget_left", "Of today's, for hosted models.", labels=["unit"])
            for unit, amount in self._studio.budget.left()._asdict().items():
                left.add_metric([unit], amount)
            yield left


def exposition(studio: Studio) -> bytes:
    return generate_latest(REGISTRY) + generate_latest(_StudioCollector(studio))
