from unittest import mock

import pytest
from capturing import add, seen
from scenery import fired, scene

from handcue.inference import HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures.archive import export_captures
from handcue.inference.captures.capture import CACHE, Role
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.personalization.enrolment import enrol, load_personalization, look_alike


@pytest.fixture(scope="module")
def embedder():
    return PoseEmbedder()


def correct(store, pose):
    return add(store, "none", Role.CORRECTION, captures.encode(seen(pose), "an older model", misfired=pose))


def names(recognizer, picture):
    return [reaction.gesture for reaction in recognizer.look(picture).reactions]


def test_a_correction_stops_that_pose_alone_and_only_while_it_applies(store, recognizer, embedder):
    entry = correct(store, "rock")
    recognizer.personalization = enrol(store, embedder, pytest.fail)
    assert names(recognizer, scene("rock")) == names(recognizer, scene("rock")[:, ::-1]) == []
    assert [hand.ignored for hand in recognizer.look(scene("rock")).hands] == ["corrected"]
    assert names(recognizer, scene("peace")) == ["peace"]
    for changed in (entry._replace(active=False), entry._replace(label="rock")):
        store.move(entry, changed)
        assert not enrol(store, embedder, pytest.fail)
        store.move(changed, entry)


def test_a_taught_gesture_fires_like_any_other(store, recognizer, embedder):
    for seed in range(6):
        add(store, "Stop", Role.TAUGHT, captures.encode(seen("three", seed), "", emoji="🎉"))
    recognizer.personalization = enrol(store, embedder, pytest.fail)
    (reaction,) = fired(recognizer, [scene("three", x=420)] * 12)
    assert (reaction.gesture, reaction.emoji) == ("stop", "🎉")
    assert [names(recognizer, scene(pose)) for pose in ("peace", "hand_raise")] == [["peace"], ["hand_raise"]]


@pytest.mark.parametrize("damage", [{captures.HAND: b""}, {captures.RECORD: b'{"version":1,"scores":{"ok":1e999}}'}])
def test_a_damaged_capture_is_named_and_the_rest_apply(store, recognizer, embedder, damage):
    damaged, _ = (correct(store, pose) for pose in ("ok", "rock"))
    for name, data in damage.items():
        store.write(damaged, name, data)
    recognizer.personalization = enrol(store, embedder, (warnings := []).append)
    assert damaged.id in warnings[0] and names(recognizer, scene("rock")) == []


def test_embeddings_are_cached_for_one_model_and_go_with_their_capture(store, embedder, home, tmp_path):
    def embeds(version):
        spy = mock.Mock(wraps=embedder, version=version)
        assert enrol(store, spy, pytest.fail)
        return spy.embed.called

    entry = correct(store, "rock")
    assert [embeds(version) for version in "aabb"] == [True, False, True, False]
    for damaged in (b"", store.read(entry, CACHE)[:-50], store.read(entry, CACHE).replace(b"<f4", b"<f8")):
        store.write(entry, CACHE, damaged)
        assert embeds("b")
    export_captures(store, tmp_path / "all.zip")
    assert CACHE.encode() not in (tmp_path / "all.zip").read_bytes()
    store.delete(entry)
    assert not list(home.rglob(CACHE))


def test_a_gesture_too_near_another_is_noticed():
    assert look_alike("v", seen("peace").hands[-1]) == "peace"
    assert look_alike("three", seen("three").hands[-1]) is None


def test_a_folder_of_captures_is_loaded_by_its_path_or_its_home_s(store, home, tmp_path):
    correct(store, "rock")
    assert load_personalization(str(store.folder)) and load_personalization(home)
    with pytest.raises(HandcueError, match="not a folder"):
        load_personalization(tmp_path / "mistyped")
    (tmp_path / "empty").mkdir()
    with pytest.warns(UserWarning, match="holds no captures"):
        assert not load_personalization(tmp_path / "empty")
