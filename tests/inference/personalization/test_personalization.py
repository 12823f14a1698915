import pytest
from scenery import fired, scene

from handcue.app.captures.near_misses import NearMisses
from handcue.inference import Box, Hand, Options, Reaction, Result
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Moment, Role
from handcue.inference.personalization.enrolment import Enrolment, look_alike


def keep(store, recognizer, role, label, picture, **record):
    moment = Moment((picture,) * 4, (recognizer.look(picture).hands,) * 4)
    store.add(entry := Entry.new(role, label), captures.encode(moment, "an older model", **record))
    return entry


def names(recognizer, picture):
    return [reaction.gesture for reaction in recognizer.look(picture).reactions]


def test_a_correction_stops_that_pose_alone_until_it_is_undone(store, recognizer):
    entry, teacher = (
        keep(store, recognizer, Role.CORRECTION, "none", scene("rock"), misfired="rock"),
        Enrolment(recognizer),
    )
    teacher.learn(store, pytest.fail)
    assert names(recognizer, scene("rock", x=400)) == names(recognizer, scene("rock")[:, ::-1]) == []
    assert names(recognizer, scene("peace")) == ["peace"]
    store.delete(entry)
    teacher.learn(store, pytest.fail)
    assert names(recognizer, scene("rock")) == ["rock"]


def test_a_taught_gesture_fires_like_any_other(store, recognizer):
    for seed in range(10):
        keep(store, recognizer, Role.TAUGHT, "Three", scene("three", seed=seed), emoji="🎉")
    Enrolment(recognizer).learn(store, pytest.fail)
    (reaction,) = fired(recognizer, [scene("three", x=420, seed=20)] * 15)
    assert (reaction.gesture, reaction.emoji) == ("three", "🎉")
    assert [names(recognizer, scene(pose)) for pose in ("peace", "hand_raise", "thumb_side")] == [
        ["peace"],
        ["hand_raise"],
        [],
    ]
    recognizer.options = Options(disabled=frozenset({"three"}))
    assert names(recognizer, scene("three")) == []


def test_a_damaged_lesson_is_named_and_the_rest_hold(store, recognizer):
    damaged, _ = (
        keep(store, recognizer, Role.CORRECTION, "none", scene(pose), misfired=pose) for pose in ("ok", "rock")
    )
    (store.path(damaged) / captures.HAND).write_bytes(b"")
    Enrolment(recognizer).learn(store, (told := []).append)
    assert damaged.id in told[0] and names(recognizer, scene("rock")) == []


def test_a_gesture_too_near_another_is_noticed(recognizer):
    assert look_alike("v", recognizer.look(scene("peace")).hands) == "peace"
    assert look_alike("three", recognizer.look(scene("three")).hands) is None


def offers(scores, fires_at=None):
    near_misses, box, offered = NearMisses(), Box(0, 0, 9, 9), []
    for n, score in enumerate(scores):
        hands = (Hand(box, "none", "", score, {}),)
        reactions = (Reaction("peace", "✌️", score, n / 10, box),) * (n == fires_at)
        if moment := near_misses.update(Result(hands, reactions), Moment((), (hands,)), 0.7, n / 10):
            offered.append(moment.hand.score)
    return offered


def test_each_near_miss_and_each_reaction_is_offered_once():
    assert offers([0.1, 0.5, 0.6, 0.5] + [0] * 20) == [0.6]
    assert offers([0.8, 0.9, 0.99] + [0] * 20, fires_at=1) == [0.9]
    assert offers([0.2] * 20) == []
