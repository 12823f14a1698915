from pathlib import PurePosixPath

from hypothesis import given
from hypothesis import strategies as st

from handcue.training.data.files import Entry
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.finetune.split import hold_out


def file(folder, number, **fields):
    path = PurePosixPath(f"/data/{folder}/none/{number:03}.png")
    return LabelledFile(Entry(path, PurePosixPath("/data"), bytes), "none", person=folder, **fields)


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.booleans()), min_size=1, max_size=30), st.integers(0, 9))
def test_named_people_are_held_out_whole_and_most_files_are_learned_from(rows, seed):
    files = [file(who, n, taught="x" * (taught and who == "a")) for n, (who, taught) in enumerate(rows)]
    learned, held_out = hold_out(files, seed)
    assert len(learned) + len(held_out) == len(files) <= 2 * len(learned)
    assert not any(one.taught for one in held_out)
    if len({one.person for one in files} - {"a"}) > 1:
        assert held_out and not {one.person for one in learned} & {one.person for one in held_out}


@given(st.integers(0, 9))
def test_a_few_folders_are_no_people_so_each_is_learned_from_and_tested_on(seed):
    sizes = {"desk": 100, "ntu": 20}
    split = hold_out([file(one, n, is_person_a_guess=True) for one in sizes for n in range(sizes[one])], seed)
    for folder, size in sizes.items():
        numbers = [int(one.path.stem) for one in split.held_out if one.person == folder]
        assert numbers in (list(range(size // 5)), list(range(size - size // 5, size)))
    assert "data/desk/none (20), data/ntu/none (4)" in str(split)


def test_many_folders_are_people():
    split = hold_out([file(f"p{who}", n, is_person_a_guess=True) for who in range(10) for n in range(5)], 0)
    assert len({one.person for one in split.held_out}) == 2 and "All files of these people" in str(split)


def test_of_a_large_set_no_more_is_held_out_than_is_asked_for():
    assert len(hold_out([file("", n) for n in range(900)], 0, most=50).held_out) == 50
