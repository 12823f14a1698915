import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.training.data.disk_list import DiskList
from handcue.training.data.items import Item, LabelledImage
from handcue.training.parallel import parallel_map
from handcue.training.samplers.corpus import Corpus, split_corpus
from handcue.training.samplers.samples import reader_sample


def crops(count):
    rng = np.random.default_rng(0)
    for number in range(count):
        picture = rng.integers(256, size=(96, 60 + number % 30, 3), dtype=np.uint8)
        yield Item(LabelledImage(picture, ()), ("peace", "fist")[number % 2], f"group {number // 5}")


@given(st.lists(st.binary(max_size=50).map(lambda value: value * 300)))
def test_it_reads_as_the_list_that_was_written(tmp_path_factory, values):
    stored = DiskList(tmp_path_factory.getbasetemp(), values)
    assert list(stored) == pickle.loads(pickle.dumps(stored)) == values
    assert list(reversed(stored)) == values[::-1]
    with pytest.raises(IndexError):
        stored[len(values)]


def test_forked_processes_read_it_together(tmp_path):
    stored = DiskList(tmp_path, range(2000))
    assert list(parallel_map(stored.__getitem__, range(2000), workers=3)) == list(range(2000))


def test_a_corpus_on_disk_gives_the_same_samples_as_one_in_memory(tmp_path):
    on_disk, in_memory = (Corpus(items, False, drawn=False) for items in (DiskList(tmp_path, crops(40)), [*crops(40)]))
    for seed in range(20):
        one, other = (reader_sample(corpus, np.random.default_rng(seed), False) for corpus in (on_disk, in_memory))
        assert all(np.array_equal(one[name], other[name]) for name in one)


def test_a_corpus_on_disk_takes_under_100_bytes_of_memory_for_each_picture(tmp_path):
    def kept(count):
        tracemalloc.start()
        corpus = split_corpus(DiskList(tmp_path, crops(count)))[0]
        corpus.subject(np.random.default_rng(0), {"crop": 1})
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size

    assert kept(1100) - kept(100) < 1000 * 100
