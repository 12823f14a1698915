from datetime import date

from capturing import FILES, add

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Role
from handcue.inference.captures.catalogue import ORDERS, Filter, summarize


def test_filters_and_orders(store):
    agreed = add(store, "peace", person="ana", sitting="monday")
    false_alarm = add(store, "chin on hand", person="bo", scores={"peace": 0.95})
    missed = add(store, "rock", person="bo", scores={"peace": 0.1, "rock": 0.2})
    taught = add(store, "three", Role.TAUGHT, emoji="🎉")
    store.add(old := Entry("20240615-120000000-00000000", Role.SAMPLE, "none"), FILES | {captures.RECORD: b"{"})
    summaries = [summarize(store, entry) for entry in store.entries()]

    def found(**fields):
        return {summary.entry for summary in Filter(**fields).apply(summaries)}

    assert found(disagrees=True) == found(person="bo") == {false_alarm, missed}
    assert found(person="") == {taught, old} and found(role=Role.TAUGHT) == {taught}
    assert found(sitting="monday") == found(label="peace") == {agreed} and not found(label="peace", person="bo")
    assert found(since=date(2024, 6, 14), until=date(2024, 6, 16)) == {old} and "damaged" in summaries[-1].problem
    assert [one.entry for one in sorted(summaries, key=ORDERS["Most disputed first"])][:2] == [false_alarm, missed]
    assert [one.person for one in sorted(summaries, key=ORDERS["By person"])] == ["ana", "bo", "bo", "", ""]
