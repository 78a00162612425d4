"""What the library measures, in Prometheus's default registry. A server shows it at /metrics."""

from prometheus_client import Counter, Histogram

WAITS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 100)
TICKS_S = (0.001, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.067, 0.133, 0.5, 2)
"""A live tick has 0.067 s."""

COMMAND_SECONDS = Histogram(
    "worldwright_command_seconds", "From a command in plain language to its outcome.", buckets=WAITS_S
)
TICK_SECONDS = Histogram("worldwright_tick_seconds", "The work of one live tick.", buckets=TICKS_S)
MODEL_CALLS = Counter("worldwright_model_calls", "Calls to language models, retries included.", ["model"])
MODEL_TOKENS = Counter("worldwright_model_tokens", "Tokens that models read and wrote.", ["model", "direction"])
