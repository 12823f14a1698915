import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.app.reactions.overlay import MAX_BURSTS
from handcue.app.reactions.reactions import Reactions
from handcue.inference import HandcueError
from handcue.inference.geometry import Box
from handcue.inference.gestures import EMOJI
from handcue.inference.results import Hand, Person, Reaction, Result


class Room:
    """`seats` has the x of each head, by id, the nearest first."""

    def __init__(self, **seats):
        self.seats, self.seconds, self.told = seats, 0.0, []
        self.reactions = Reactions(lambda: self.seconds)
        self.reactions.raised_changed.connect(self.told.append)

    def look(self, hands=(), reactions=()):
        people = tuple(Person(ord(name), Box.around(x, 40, 10, 12)) for name, x in self.seats.items())
        self.reactions.take(Result(hands, reactions, people), (100, 100), self.seconds)

    def wait(self, seconds):
        self.seconds += seconds
        self.look()

    def show(self, gesture, name=None, hands=1):
        box, person, nearest = Box(0, 50, 9, 59), name and ord(name), name in (None, next(iter(self.seats), None))
        reaction = Reaction(gesture, EMOJI[gesture], 1, self.seconds, box, hands, person, nearest)
        self.look((Hand(box, gesture, EMOJI[gesture], 1, {}, person=person),), (reaction,))
        return reaction

    @property
    def badges(self):
        return [badge.head and round(100 * badge.head.box.centre[0]) for badge in self.reactions.overlay.badges]

    @property
    def effects(self):
        return [burst.effect for burst in self.reactions.overlay.playing(self.seconds)]


def test_a_raised_hand_stays_until_it_is_raised_anew():
    room, raised = Room(), []
    for gap in (0, 1.5, 8, 11):
        room.wait(gap)
        room.show("hand_raise")
        raised.append(room.reactions.hand_raised)
    assert raised == [True, True, False, True] and room.told == [True, False, True]


def test_badges_keep_their_order_and_only_the_nearest_person_is_the_user():
    room = Room(a=30, b=70)
    room.show("hand_raise", "b")
    assert room.badges == [70] and not room.told
    room.show("finger_raise", "a")
    assert room.badges == [70, 30] and room.told == [True]
    room.wait(3)
    room.show("hand_raise", "b")
    assert room.badges == [30] and room.told == [True]


def test_a_badge_follows_its_head_but_not_a_tremor():
    room = Room(a=30)
    room.show("hand_raise", "a")
    for x, expected in ((31, 30), (45, 45)):
        room.seats["a"] = x
        room.wait(1)
        assert room.badges == [expected]
    assert room.reactions.overlay.is_animating(room.seconds) and not room.reactions.overlay.is_animating(9)


def test_an_effect_glides_after_the_heads_and_keeps_one_that_is_lost():
    room = Room(a=30, b=70)
    room.show("thumb_up", "b", 2)
    room.seats = {"b": 50}
    room.wait(1)
    sender, other = room.reactions.overlay.bursts[0].heads
    assert [round(100 * sender.at(at).centre[0]) for at in (1, 1.2, 2)] == [70, 55, 50]
    assert other.at(2).centre[0] == pytest.approx(0.3)


def test_someone_who_comes_back_under_another_id_keeps_their_place():
    room = Room(a=30, b=70)
    room.show("hand_raise", "b")
    room.show("hand_raise", "a")
    for room.seats in ({}, {"c": 10, "d": 75}):
        room.wait(4)
    assert room.badges == [75, 10]
    room.show("hand_raise", "c")
    assert room.badges == [75] and room.told == [True, False]


def test_a_neighbour_inherits_no_badge_and_only_the_users_outlasts_an_absence():
    room = Room(a=30, b=42, c=80)
    room.show("hand_raise", "a")
    room.show("hand_raise", "c")
    room.seats = {"b": 42}
    room.wait(60)
    assert room.badges == [30]
    room.show("hand_raise", "b")
    assert room.badges == [30, 42] and room.told == [True]


def test_the_meeting_sets_the_users_badge_and_the_next_raise_lowers_it():
    room = Room(a=30, b=70)
    room.show("hand_raise", "b")
    for raised in (True, True, False, True):
        room.reactions.set_raised(raised)
    assert room.badges == [70, 30]
    room.show("hand_raise", "a")
    assert room.badges == [70] and room.told == [True, False, True, False]


def test_lowering_takes_the_users_hand_first_and_then_the_others():
    room = Room(a=30, b=70)
    room.show("hand_raise", "a")
    room.show("hand_raise", "b")
    for left in ([70], []):
        room.reactions.lower()
        assert room.badges == left


def test_taking_back_a_reaction_leaves_the_hand_up():
    room = Room()
    room.show("hand_raise")
    room.show("thumb_up")
    room.reactions.take_back()
    assert not room.effects and room.reactions.hand_raised
    room.reactions.take_back()
    assert not room.reactions.hand_raised


def test_undoing_a_lowering_raises_the_hand_again():
    room = Room()
    first = room.show("hand_raise")
    room.wait(5)
    room.reactions.undo(room.show("hand_raise"))
    assert room.reactions.hand_raised
    room.reactions.undo(first)
    assert not room.reactions.hand_raised


def test_two_hands_replace_the_first_of_them_but_not_anothers():
    room = Room(a=30, b=70)
    for name, hands in (("a", 1), ("b", 1), ("a", 2)):
        room.show("thumb_up", name, hands)
    assert room.effects == ["pop", "fireworks"]
    room.wait(2)
    room.show("peace", "a", 2)
    room.wait(0.6)
    assert room.effects == ["confetti"]


def test_a_gesture_has_the_effect_that_was_chosen():
    room = Room()
    room.reactions.configure({"ok": "hearts"}, {"ok": "rain"}, reduce_motion=True)
    room.show("ok")
    assert room.effects == ["hearts"] and room.reactions.overlay.reduce_motion


def test_the_palette_sends_an_emoji_and_refuses_other_text():
    room, sent = Room(), []
    room.reactions.sent.connect(sent.append)
    room.reactions.send(" ❤")
    room.reactions.send("✋")
    with pytest.raises(HandcueError, match="'hello' is not one emoji"):
        room.reactions.send("hello")
    assert [one.emoji for one in sent] == ["❤️", "✋"] and room.effects == ["hearts", "pop"] and not room.badges


def test_an_empty_room_changes_nothing():
    room, changes = Room(a=30), []
    room.reactions.overlay_changed.connect(changes.append)
    room.wait(1)
    assert not changes


NAMES = st.sampled_from("abc")
EVENTS = st.one_of(
    st.dictionaries(NAMES, st.integers(10, 90)),
    st.tuples(st.sampled_from(["hand_raise", "thumb_up"]), st.none() | NAMES, st.integers(1, 2)),
    st.sampled_from([0.1, 3.0, 12.0, True, False, "lower", "take_back", "clear"]),
)


@given(st.lists(EVENTS, max_size=40))
def test_whatever_happens_the_meeting_hears_of_each_change_once(events):
    room = Room()
    for event in events:
        match event:
            case dict():
                room.seats = event
                room.look()
            case tuple():
                room.show(*event)
            case bool():
                room.reactions.set_raised(event)
                assert room.reactions.hand_raised == event
            case float():
                room.wait(event)
            case str():
                getattr(room.reactions, event)()
        assert room.told == [number % 2 == 0 for number in range(len(room.told))]
        assert len(room.told) % 2 == room.reactions.hand_raised <= len(room.badges) <= 4
        assert len(room.effects) <= MAX_BURSTS
