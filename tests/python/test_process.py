"""Living in someone else's process: signals, threads, fork and BLAS."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from machine import FAULTY, make_log, make_matrix

import astray


def outlier_rows(data):
    return list(astray.scan(data).outliers.index)


def test_progress_and_an_exception_from_it(log):
    stages = []
    astray.scan(log, progress=lambda stage, done: stages.append((stage, done)))
    assert stages
    assert all(stage and 0 <= done <= 1 for stage, done in stages)
    with pytest.raises(ZeroDivisionError):
        astray.scan(log, progress=lambda stage, done: 1 / 0)
    assert outlier_rows(log) == FAULTY


def test_ctrl_c_stops_a_scan_while_other_threads_run(tmp_path):
    """The pipe never ends, and a Python thread feeds it, so this also needs the GIL released."""
    pipe, stopped = tmp_path / "endless.csv", []
    os.mkfifo(pipe)

    def feed():
        try:
            with pipe.open("wb", buffering=0) as file:
                for chunk in range(2000):
                    file.write(b"1.5,2.5\n" * 10_000)
                    if chunk == 10:
                        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        except BrokenPipeError:
            stopped.append(True)

    feeder = threading.Thread(target=feed)
    feeder.start()
    with pytest.raises(KeyboardInterrupt):
        astray.scan(pipe)
    feeder.join()
    assert stopped


def test_ctrl_c_while_batches_are_made(log):
    batch = pa.record_batch(log)

    def batches():
        yield batch
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        astray.scan(pa.RecordBatchReader.from_batches(batch.schema, batches()))


def test_threads_share_a_model_and_a_table(log):
    model = astray.fit(log)
    expected = model.score(log).rows
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(outlier_rows, [log] * 8)) == [FAULTY] * 8
        assert all(pool.map(lambda _: model.score(log).rows.equals(expected), range(8)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_fork():
    tables = [make_matrix(), make_log()]
    assert [outlier_rows(table) for table in tables] == [FAULTY] * 2
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(outlier_rows, tables).get(timeout=120) == [FAULTY] * 2


def test_nothing_holds_the_input_once_the_result_is_gone():
    for matrix in (make_matrix(), np.asfortranarray(make_matrix())):
        holders = sys.getrefcount(matrix)
        result = astray.scan(matrix)
        assert sys.getrefcount(matrix) > holders
        del result
        assert sys.getrefcount(matrix) == holders
