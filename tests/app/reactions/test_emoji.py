import pytest

from handcue.app.reactions.emoji import PALETTE, name_of, qualified, search
from handcue.app.reactions.sprites import _twemoji, pose_picture, sprite
from handcue.app.reactions.textures import pixels
from handcue.inference.gestures import EMOJI


@pytest.mark.parametrize("text", ["Thumbs UP", " up thumbs", ":+1:", "👍", "👍🏽"])
def test_an_emoji_is_found_by_its_name_its_short_name_or_itself(text):
    assert search(text)[0].text == "👍"


def test_the_list_has_unicodes_order_names_and_skin_tones():
    assert search()[0].text == "😀" and len(search()) > 1800 and not search("no such thing")
    assert name_of("❤️") == "red heart"
    assert [search("✌")[0].toned(tone) for tone in (0, 1, 5)] == ["✌️", "✌🏻", "✌🏿"]
    assert search("🎉")[0].toned(3) == "🎉"


def test_only_one_whole_emoji_is_an_emoji():
    assert qualified("❤") == "❤️" and qualified("👩🏽‍💻") == "👩🏽‍💻"
    assert not any(map(qualified, ("", "a", "👍👍", "../1f44d")))


def test_emoji_are_in_colour_without_a_font(qapp, monkeypatch):
    monkeypatch.setattr("handcue.app.reactions.sprites.lettering", None)
    for emoji in (*PALETTE, *EMOJI.values(), "👍🏿", "🇧🇷"):
        image = sprite.__wrapped__(emoji, 32)
        assert (pixels(image)[..., :3].std(2) > 15).sum() > 150, emoji


def test_every_listed_emoji_has_a_picture():
    assert [text for one in search() for text in (one.text, *one.variants) if not _twemoji(text)] == []


def test_other_text_is_drawn_as_text(qapp):
    first, second = sprite("+1", 32), sprite("<b>" * 200, 32)
    assert pixels(first).any() and first != second


def test_each_gesture_has_a_picture_of_its_own(qapp):
    pictures = [pose_picture(gesture) for gesture in EMOJI]
    assert len({pixels(picture).tobytes() for picture in pictures}) == len(EMOJI)
    assert pose_picture("../demo") is None
