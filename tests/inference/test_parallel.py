import threading

from handcue.inference import parallel


def test_jobs_run_at_once_on_their_own_workers_and_come_in_order(monkeypatch):
    monkeypatch.setattr(parallel.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(parallel, "JOBS_AHEAD", 4)
    second_done, workers = threading.Event(), {}

    def job(worker, item):
        assert workers.setdefault(threading.get_ident(), worker) is worker
        assert item > 0 or second_done.wait(30)
        second_done.set()
        return -item

    assert list(parallel.map_in_order(job, range(20), object)) == [-item for item in range(20)]
    assert len(set(workers.values())) == 2
