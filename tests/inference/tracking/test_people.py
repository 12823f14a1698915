from handcue.inference import Box
from handcue.inference.models.finder import Peak
from handcue.inference.tracking.people import People


def ids_after(people, seconds, *heads):
    people.update([Peak(Box.around(x, 100, side, side), 0.9) for x, side in heads], seconds)
    return [person.id for person in people.in_view]


def test_a_person_keeps_their_number_through_a_hidden_face_and_loses_it_when_gone():
    people = People()
    assert ids_after(people, 0, (100, 60), (500, 100)) == [2, 1]
    assert ids_after(people, 3, (520, 100)) == [2, 1]
    assert ids_after(people, 6, (520, 100), (130, 60)) == [2, 1]
    assert ids_after(people, 20, (130, 60)) == [3]


def test_neighbours_do_not_take_turns_as_the_nearest():
    people = People()
    assert ids_after(people, 0, (100, 100), (500, 98)) == ids_after(people, 1, (100, 98), (500, 104)) == [1, 2]
    assert ids_after(people, 2, (100, 98), (500, 140)) == [2, 1]


def test_the_nearest_four_are_kept():
    assert ids_after(People(), 0, *((200 * n, 40 + 10 * n) for n in range(6))) == [6, 5, 4, 3]
