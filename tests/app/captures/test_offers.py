from capturing import moment
from scenery import ROOM, save_video, scene

from handcue.app.captures import offers as module
from handcue.app.captures.near_misses import NearMisses
from handcue.inference import Box, Hand, Reaction, Result
from handcue.inference.captures.capture import Moment


def offered(*people, fires_at=None):
    near_misses, found = NearMisses(), []
    for n, scores in enumerate(zip(*people, strict=True)):
        hands = tuple(
            Hand(Box(20 * p, 0, 20 * p + 9, 9), "none", "", s, {"peace": s}, person=n % 3) for p, s in enumerate(scores)
        )
        reactions = (Reaction("peace", "✌️", scores[0], n / 10, hands[0].box, person=0),) * (n == fires_at)
        found += near_misses.update(Result(hands, reactions), Moment((), (hands,)), 0.7, n / 10)
    return [one.hand.score for one, _ in found]


def test_each_near_miss_and_each_reaction_is_offered_once():
    near, fired = [0.1, 0.5, 0.6, 0.5] + [0] * 25, [0.8, 0.9, 0.99, 0] + [0] * 25
    assert offered(near) == [0.6] and offered(fired, fires_at=1) == [0.9] and offered([0.2] * 20) == []
    assert offered(fired, near, fires_at=1) == [0.9, 0.6]  # one person's reaction hides nothing of another's


def test_a_held_pose_is_offered_once_however_its_score_wavers():
    wavering = ([0.5] * 5 + [0.2] * 30 + [0.6] * 5 + [0] * 12) * 4 + [0] * 25
    assert offered(wavering) == offered(wavering, fires_at=35) == offered(wavering, fires_at=87) == [0.6]


def test_an_offer_is_stored_only_when_kept(captures, play, settled, store, qtbot):
    offers, captures.recorder.person = captures.camera_offers, "ana"
    offers.set_collecting(True)
    for score in (0.5, 0.55):
        play(moment(score=score))
        play(moment(score=0), 2.2)
    qtbot.waitUntil(lambda: len(offers.waiting) == 2)
    assert settled() == [] and offers.waiting[0].person == "ana"
    offers.drop(offers.waiting[0])
    offers.keep(offers.waiting[0], "Chin", "Bo")
    (entry,) = settled()
    assert (entry.label, store.record(entry).scores, store.record(entry).person) == ("chin", {"peace": 0.55}, "bo")


def test_a_search_waits_for_the_reviewer_and_loses_nothing(captures, settled, store, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MAX_OFFERS", 1)
    frames = [scene("peace")] * 12 + [ROOM] * 12 + [scene("rock")] * 12
    offers, times = captures.recording_offers, []
    offers.search(save_video(tmp_path / "Stand-up.avi", frames))
    while qtbot.waitUntil(lambda: bool(offers.waiting) or not offers.is_searching, timeout=30_000) or offers.waiting:
        (offer,) = offers.waiting
        times.append(int(offer.seconds // 2))
        offers.keep(offer, "none", "")
    found = {(store.record(entry).prediction[0], store.record(entry).sitting) for entry in settled()}
    assert found == {("peace", "stand-up.avi"), ("rock", "stand-up.avi")} and times == [0, 1]


def test_a_file_that_is_no_recording_is_named(captures, qtbot, tmp_path):
    (tmp_path / "notes.mp4").write_text("minutes")
    captures.recording_offers.search(tmp_path / "notes.mp4")
    qtbot.waitUntil(lambda: not captures.recording_offers.is_searching, timeout=30_000)
    assert "notes.mp4: " in captures.recording_offers.progress
