from threadpoolctl import threadpool_info, threadpool_limits

from core.threads import one_numpy_thread, usable_cores


def numpy_threads():
    return min(one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas")


def test_the_limit_on_numpy_lasts_until_the_last_user_leaves():
    with threadpool_limits(2, "blas"):
        with one_numpy_thread:
            with one_numpy_thread:
                assert numpy_threads() == 1
            assert numpy_threads() == 1
        assert numpy_threads() == 2


def test_the_usual_variable_limits_the_cores(monkeypatch):
    for limit in ("1", "0"):
        monkeypatch.setenv("OMP_NUM_THREADS", limit)
        assert usable_cores() == 1
