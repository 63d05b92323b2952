from numba.core.caching import CacheImpl

from weighup.numerics import kernel


def doubled(number):
    return 2 * number


def test_kernels_are_cached_and_also_run_where_no_folder_is_writable(monkeypatch):
    assert kernel(doubled).stats.cache_path
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    uncached = kernel(doubled)
    assert uncached(3) == 6 and not uncached.stats.cache_path
