"""Pascal VOC: one XML file for each picture."""

from xml.etree import ElementTree

from handcue.training.data.files import Entry
from handcue.training.data.formats.statement import DAMAGE, StatedHand, Statement, corner_box, stated_size


def _hand(stated: ElementTree.Element) -> StatedHand:
    box = corner_box(stated.findtext(f"bndbox/{edge}") for edge in ("xmin", "ymin", "xmax", "ymax"))
    return StatedHand(stated.findtext("name", "").strip(), box)


def read(entry: Entry) -> list[Statement]:
    """The picture is the one named like the XML file: the name inside goes stale when files are renamed."""
    text = entry.text().strip()
    if "<annotation" not in text or "<annotations" in text:
        return []
    try:
        root = ElementTree.fromstring(text)
        size = stated_size(root.findtext("size/width"), root.findtext("size/height"))
        return [Statement(entry, entry.path.stem, hands=tuple(map(_hand, root.findall("object"))), size=size)]
    except (ElementTree.ParseError, *DAMAGE):
        return [Statement(entry, entry.path.stem, fault="is not valid Pascal VOC")]
