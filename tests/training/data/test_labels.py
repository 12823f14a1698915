import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.inference import HandcueError
from handcue.inference.gestures import EMOJI
from handcue.training.data.labels import LabelReader, LabelRules, canonical


@pytest.mark.parametrize(
    ("pose", "spellings"),
    [
        ("thumb_up", ["Like", "Thumbs Up", " thumb-up", "ThumbsUp", "01_thumb_up", "train_val_like", "like (2)"]),
        ("thumb_down", ["thumbsdown", "Thumb_Down", "2. Thumbs Down"]),
        ("hand_raise", ["Open_Palm", "stop", "digit_5"]),
        ("finger_raise", ["Pointing_Up", "digit_1"]),
        ("rock", ["ILoveYou"]),
        ("fist", ["Closed_Fist"]),
        ("wave", ["Wave", "waving"]),
        ("three2", ["three2", "digit_3"]),
        ("none", ["None", "no gesture", "negatives", "three3"]),
        (None, ["my pose", "3", "", "train", "digit_10", "thumb", "unlike"]),
    ],
)
def test_labels_as_people_write_them(pose, spellings):
    assert [canonical(label) for label in spellings] == [pose] * len(spellings)


@given(st.sampled_from(list(EMOJI)), st.sampled_from(["", " ", "-", "_"]), st.sampled_from([str.upper, str.title]))
def test_case_and_separators_do_not_matter(gesture, separator, case):
    assert canonical(case(gesture.replace("_", separator))) == gesture


@pytest.mark.parametrize("label", ["thumb_dwon", "thumbs down, left hand"])
@pytest.mark.parametrize(("rules", "is_typed"), [(LabelRules(), True), (LabelRules(rest_is_none=True), False)])
def test_what_resembles_a_gesture_is_never_taken_for_a_negative(label, rules, is_typed):
    labels = LabelReader(rules)
    assert labels.read("chin on hand", "here", is_typed) == "none"
    assert labels.read(label, "here", is_typed) == "skip"
    with pytest.raises(HandcueError, match="nearly 'thumb_down'"):
        labels.check()


def test_a_mapping_comes_before_the_known_spellings_and_is_shown():
    labels = LabelReader(LabelRules.parse(["Stop=none", "G2=Victory", "a=b=skip"]))
    assert [labels.read(label, "") for label in ("stop", "g2", "g2", "a=b")] == ["none", "peace", "peace", "skip"]
    assert " ".join(labels.summary().split()) == "peace <- g2 (2) none <- stop (1) left out <- a=b (1)"


@pytest.mark.parametrize("pair", ["peace", "=peace", "G2=pease", "G2="])
def test_a_bad_mapping_is_refused(pair):
    with pytest.raises(HandcueError, match="write LABEL=GESTURE"):
        LabelRules.parse([pair])
