from planner.kernels import kernel


def doubled(value):
    return 2 * value


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError("read-only")

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    compiled = kernel(doubled)

    assert compiled(21) == 42 and compiled.stats.cache_path is None
