import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scenery import save_video, small_capture

from handcue.inference import HandcueError
from handcue.inference.io.media import encode_picture
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import read_items
from handcue.training.data.labels import DEFAULT_RULES, LabelRules

PICTURE = np.zeros((100, 200, 3), np.uint8)
BOX = (20, 30, 60, 80)
YOLO_BOX = "0.2 0.55 0.2 0.5"
SIZED = {"x": 20, "y": 30, "width": 40, "height": 50}
BOTH = {"a": [("thumb_up", BOX)], "b": [("thumb_down", BOX)]}


def write(folder, *pictures, **files):
    """Pictures by path, and other files by their content."""
    for name, content in (dict.fromkeys(pictures, encode_picture(PICTURE)) | files).items():
        data = json.dumps(content) if isinstance(content, dict) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def coco(*names, width=200, height=100, first=0):
    scale = width / 200
    return {
        "images": [{"id": n, "file_name": name, "width": width, "height": height} for n, name in enumerate(names)],
        "categories": [{"id": 9, "name": "gestures"}, {"id": 0, "name": "Thumbs Up"}, {"id": 1, "name": "dislike"}],
        "annotations": [
            {"image_id": n, "category_id": first + n, "bbox": [edge * scale for edge in (20, 30, 40, 50)]}
            for n in range(len(names))
        ],
    }


def voc(label):
    box = "<bndbox><xmin>20</xmin><ymin>30</ymin><xmax>60.0</xmax><ymax>80</ymax></bndbox>"
    size = "<size><width>0</width><height>0</height></size>"
    return f"<annotation><filename>old.jpg</filename>{size}<object><name>{label}</name>{box}</object></annotation>"


def hagrid(label):
    return {"bboxes": [[0.1, 0.3, 0.2, 0.5]], "labels": [label], "landmarks": [[]], "user_id": f"u-{label}"}


def task(image, label, is_boxed=True):
    box = {"x": 10, "y": 30, "width": 20, "height": 50, "rectanglelabels": [label]}
    value = box if is_boxed else {"choices": [label]}
    skipped = {"was_cancelled": True, "result": [{"value": {"choices": ["rock"]}}]}
    return {"data": {"image": image}, "annotations": [skipped, {"result": [{"value": value}]}]}


def boxes(folder, rules=DEFAULT_RULES, warn=pytest.fail):
    return {
        Path(item.name).stem: [(hand.pose, tuple(np.round(hand.box))) for hand in item.labelled.annotations]
        for item in read_items([folder], warn, rules)
    }


def poses(folder, *pairs, rest_is_none=False, warn=pytest.fail):
    files = read_catalog([folder], warn, LabelRules.parse(pairs, rest_is_none))
    return {file.path.stem: (file.pose, file.person) for file in files}


FLAT = ("images/a.jpg", "images/b.jpg")
LAYOUTS = {
    "COCO": (FLAT, {"annotations/instances_default.json": coco("a.jpg", "b.jpg")}),
    "COCO, since resized": (FLAT, {"all.json": coco("images/a.png", "images/B.JPG", width=400, height=200)}),
    "Roboflow": (
        ("train/a.jpg", "valid/b.jpg"),
        {"train/_annotations.coco.json": coco("a.jpg"), "valid/_annotations.coco.json": coco("b.jpg", first=1)},
    ),
    "Label Studio": (FLAT, {"result.json": coco("images\\1/a.jpg", "..\\..\\media\\upload\\4\\b.jpg")}),
    "YOLO": (
        ("images/val/a.jpg", "images/val/b.jpg"),
        {
            "data.yaml": "names:\n  0: thumbs_down\n  1: thumbs_up\n  2: no",
            "labels/val/a.txt": f"1 {YOLO_BOX}\n\n",
            "labels/val/b.txt": "0 0.1 0.3 0.3 0.3 0.2 0.8",
        },
    ),
    "Darknet": (
        ("obj_train_data/a.jpg", "obj_train_data/b.jpg"),
        {
            "obj.names": "like\r\ndislike\r\n",
            "train.txt": "data/obj_train_data/a.jpg\ndata/obj_train_data/b.jpg",
            "obj_train_data/a.txt": f"0 {YOLO_BOX}",
            "obj_train_data/b.txt": f"1 {YOLO_BOX} 0.9",
        },
    ),
    "VOC": (
        ("JPEGImages/a.jpg", "JPEGImages/b.jpg"),
        {"Annotations/a.xml": voc("thumbsup"), "Annotations/b.xml": voc("Thumbs Down")},
    ),
    "HaGRID": (
        ("train_val_like/a.jpg", "train_val_dislike/b.jpg"),
        {"ann/like.json": {"a": hagrid("like"), "gone": hagrid("like")}, "ann/dislike.json": {"b": hagrid("dislike")}},
    ),
    "Label Studio's JSON": (
        FLAT,
        {
            "p.json": json.dumps(
                [task("/data/upload/1/0a1b2c30-a.jpg", "like"), task("/x/?d=my%20set/b.jpg", "dislike")]
            )
        },
    ),
    "Edge Impulse": (
        ("training/a.jpg", "testing/b.jpg"),
        {
            "info.labels": {"files": [{"path": "training/a.jpg", "boundingBoxes": [{"label": "like", **SIZED}]}]},
            "testing/bounding_boxes.labels": {"boundingBoxes": {"b.jpg": [{"label": "dislike", **SIZED}]}},
        },
    ),
    "a sheet with boxes": (
        FLAT,
        {"x.csv": "filename,class,xmin,ymin,xmax,ymax\na.jpg,like,20,30,60,80\nb.jpg,dislike,20,30,60,80"},
    ),
}
STRAY = {"notes.json": "{oops", "empty.json": "", "list.json": "[1]", "README.txt": "Hands, by us.", "x.xml": "<x/>"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_with_boxes_in_a_folder_and_in_a_zip(tmp_path, layout):
    pictures, files = LAYOUTS[layout]
    folder = write(tmp_path / "set", *pictures, "preview.png", **files, **STRAY)
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for path in folder.rglob("*.*"):
            archive.write(path, path.relative_to(tmp_path))
            archive.write(path, "__MACOSX" / path.relative_to(tmp_path))
    assert boxes(folder / ".." / "set") == boxes(tmp_path / "set.zip") == BOTH


def test_hagrid_users_are_people(tmp_path):
    pictures, files = LAYOUTS["HaGRID"]
    assert {item.group for item in read_items([write(tmp_path, *pictures, **files)], pytest.fail)} == {
        "u-like",
        "u-dislike",
    }


def test_splits_with_the_same_names_get_their_own_annotations(tmp_path):
    files = {
        "annotations/instances_train.json": coco("a.jpg"),
        "annotations/instances_val.json": coco("a.jpg", first=1),
    }
    found = read_catalog([write(tmp_path, "images/train/a.jpg", "images/val/a.jpg", **files)], pytest.fail)
    assert [(file.path.parent.name, file.hands[0].pose) for file in found] == [
        ("train", "thumb_up"),
        ("val", "thumb_down"),
    ]


def test_a_missing_picture_is_not_replaced_by_its_namesake(tmp_path):
    write(tmp_path, "one/a.jpg", "two/b.jpg", **{"one/all.json": coco("a.jpg", "b.jpg")})
    assert poses(tmp_path, "two=none", warn=(told := []).append) == {"a": (None, ""), "b": ("none", "")}
    assert len(told) == 1 and "'b.jpg', which is not there" in told[0]


def test_a_picture_without_a_box_is_a_negative_unless_its_folder_is_a_gesture(tmp_path):
    write(
        tmp_path, "like/a.jpg", "rooms/b.jpg", **{"all.json": coco("like/a.jpg", "rooms/b.jpg") | {"annotations": []}}
    )
    assert [(file.pose, file.hands) for file in read_catalog([tmp_path], pytest.fail)] == [
        ("thumb_up", None),
        (None, ()),
    ]


def test_a_null_category_is_a_hand_of_any_pose_and_a_face_is_no_hand(tmp_path):
    stated = coco(*FLAT)
    stated["annotations"][0]["category_id"], stated["categories"][2]["name"] = None, "Face"
    assert boxes(write(tmp_path, *FLAT, **{"all.json": stated})) == {"a": [("hand", BOX)], "b": []}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"images/b.txt": "1 20 30 60 80", "classes.txt": "like\ndislike"}, "not lines of YOLO"),
        ({"x.csv": "file,class,xmin,ymin,xmax,ymax\nb.jpg,like,,30,60,80"}, "not four numbers"),
        ({"x.csv": 'file,class,xmin,ymin,xmax,ymax\nb.jpg,like,20,30,"1,060",80'}, "'1,060', which may be thousands"),
        ({"images/b.xml": voc("like")[:-20]}, "not valid Pascal VOC"),
        ({"b.json": coco("b.jpg", width=100, height=200)}, "its boxes are for 100 x 200"),
        ({"images/b.xml": voc("like"), "x.csv": "file,label\nb.jpg,peace"}, "different labels"),
    ],
)
def test_a_picture_with_a_bad_annotation_is_named_and_left_out(tmp_path, files, cause):
    write(tmp_path, *FLAT, **{"images/a.xml": voc("like")}, **files)
    assert boxes(tmp_path, LabelRules(rest_is_none=True), (told := []).append) == {"a": BOTH["a"]}
    assert len(told) == 1 and cause in told[0]


@pytest.mark.parametrize(
    ("pictures", "files", "cause"),
    [
        (("like/a.jpg", "thankyou/b.jpg"), {}, "not understood: 'thankyou'"),
        (("like/anna/a.jpg", "thankyou/anna/b.jpg"), {}, "not understood: 'thankyou'"),
        (("hands/like/a.jpg", "hands/thankyou/b.jpg"), {}, "not understood: 'thankyou'"),
        (FLAT, {}, "not understood: 'images'"),
        (FLAT, {"labels/a.txt": f"3 {YOLO_BOX}"}, "not understood: '3'"),
        (FLAT, {"images/a.xml": voc("livelong")}, "not understood: 'livelong'"),
        (FLAT, {"all.json": json.dumps(coco(*FLAT))[:-9]}, "damaged annotations"),
        (FLAT, {"info.labels": '{"files": [{"path": "a.jpg", "label": {'}, "damaged annotations"),
        (("peace/none/a.jpg",), {}, "is both 'none' and 'peace'"),
        (("x/a.jpg", "y/a.jpg"), {"ann/all.json": coco("a.jpg")}, "'a.jpg' could be"),
    ],
)
def test_what_is_not_understood_stops_with_its_cause(tmp_path, pictures, files, cause):
    with pytest.raises(HandcueError, match=cause):
        poses(write(tmp_path, *pictures, **files))


def test_a_mapping_or_one_option_settles_the_rest(tmp_path, capsys):
    write(tmp_path, "G1/a.jpg", "thankyou/b.jpg", "three/c.jpg", "blurred/like/d.jpg", "peace/none/e.jpg")
    found = poses(tmp_path, "g1=like", "blurred=skip", "peace=peace", rest_is_none=True)
    assert {name: pose for name, (pose, _) in found.items()} == {
        "a": "thumb_up",
        "b": "none",
        "c": "three",
        "e": "peace",
    }
    assert "thankyou (1)" in capsys.readouterr().err


@pytest.mark.parametrize("layout", ["{label}/{person}", "train/{person}/01_{label}", "all/{label}/{person}/images"])
def test_folders_at_any_depth_give_labels_and_people(tmp_path, layout):
    rows = {"a": ("thumb_up", "anna"), "b": ("thumb_up", "bo"), "c": ("none", "anna")}
    write(tmp_path, *(f"{layout.format(label=one, person=who.title())}/{n}.png" for n, (one, who) in rows.items()))
    assert poses(tmp_path) == rows


def test_the_named_folder_is_a_label_only_if_none_lies_inside(tmp_path):
    write(tmp_path, "peace/anna/a.png", "rock/like/b.png", "rock/other_thing/c.png")
    assert poses(tmp_path / "peace") == {"a": ("peace", "")}
    with pytest.raises(HandcueError, match="'other_thing'"):
        poses(tmp_path / "rock")


def test_linked_folders_are_read_by_the_link_s_name(tmp_path):
    write(tmp_path, "store/a.png", "set/none/b.png")
    try:
        (tmp_path / "set" / "like").symlink_to(tmp_path / "store", target_is_directory=True)
    except OSError:
        pytest.skip("this account may not make links")
    assert poses(tmp_path / "set") == {"a": ("thumb_up", ""), "b": ("none", "")}


def workbook(rows, merged=None):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Labels")
    for row in rows:
        sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


ROWS = [["Hands, May"], [], ["File name", "Gesture", "Person"], ["Zoë 1.JPG", "Thumbs Up ", "Anna"], ["7", "none", 12]]
SHEET = "\r\n".join(";".join(map(str, row)) for row in [*ROWS, ["", "", ""], ["Total", 2]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("labels.csv", f"sep=;\r\n{SHEET}".encode("utf-8-sig")),
        ("labels.txt", SHEET.replace(";", "\t").encode("utf-16")),
        ("labels.csv", "Bild,Geste,Person\nC:\\Bilder\\Zoë 1.jpg,like,anna\n7.jpg,none,12".encode()),
        ("labels.xlsx", workbook([*ROWS[:-1], [7, "none", 12]])),
    ],
    ids=["semicolons", "unicode text", "another language", "workbook"],
)
def test_sheets_as_spreadsheets_save_them(tmp_path, name, content):
    write(tmp_path, "pictures/Zoë 1.jpg", "pictures/7.jpg", "pictures/unlisted.jpg", **{name: content})
    assert poses(tmp_path) == {"Zoë 1": ("thumb_up", "anna"), "7": ("none", "12")}


def test_a_merged_label_holds_for_all_its_rows(tmp_path):
    sheet = workbook([[], [None, "a.jpg", "like"], [None, "b.jpg"]], "C2:C3")
    assert poses(write(tmp_path, *FLAT, **{"x.xlsx": sheet})) == dict.fromkeys("ab", ("thumb_up", ""))


def test_captures_typed_labels_are_read_and_taught_names_are_not(tmp_path):
    labels = [("thumbs up", "sample"), ("chin on hand", "sample"), ("stop", "taught"), ("rocks", "taught")]
    for number, (label, role) in enumerate(labels):
        files = small_capture()
        files["capture.json"] = json.loads(files["capture.json"]) | {"person": "anna"}
        for copy in ("captures", "backup"):
            write(tmp_path / copy / label / f"20260101-12000000{number}-0000000{number}-{role}", **files)
    found = [file for file in read_catalog([tmp_path], pytest.fail) if file.stands_alone]
    assert sorted((file.columns["label"], file.hands[0].pose, file.taught, file.group) for file in found) == [
        ("chin on hand", "none", "", "anna"),
        ("rocks", "none", "rocks", "anna"),
        ("stop", "none", "stop", "anna"),
        ("thumbs up", "thumb_up", "", "anna"),
    ]


def test_clips_give_frames_a_wave_has_no_pose_and_a_bad_file_is_named(tmp_path):
    write(tmp_path, "Like/a.PNG", **{"Like/bad.jpg": "x"})
    save_video(tmp_path / "wave" / "b.avi", [PICTURE] * 4)
    items = read_items([tmp_path], (told := []).append)
    assert [item.pose for item in items] == ["thumb_up", "hand", "hand"]
    assert len(told) == 1 and "bad.jpg" in told[0]


WHOLE_PICTURES = {
    "test/_classes.csv": "filename, Unlabeled, ok, thumbs_up\na.jpg, 0, 0, 1\nb.jpg, 0, 1, 0\nc.jpg, 1, 0, 0\n",
    "test/turned.csv": "thumbs_up;ok;Notes;File\n1,0;0,0;dim;a.jpg\nFALSE;TRUE;;b.jpg\n",
    "project.json": json.dumps([task("/data/upload/1/a.jpg", "like", False), task("/upload/1/b.jpg", "OK", False)]),
    "min.json": json.dumps(
        [{"image": f"/{name}.jpg", "annotation_id": 1, "choice": one} for name, one in (("a", "like"), ("b", "ok"))]
    ),
    "test/info.labels": {
        "files": [
            {"path": "a.jpg", "label": {"type": "label", "label": "like"}},
            {"path": "b.jpg", "label": {"type": "label", "label": "ok"}},
            {"path": "c.jpg", "label": {"type": "unlabeled"}},
        ]
    },
}


@pytest.mark.parametrize("name", WHOLE_PICTURES)
def test_labels_of_whole_pictures_from_other_tools(tmp_path, name):
    write(tmp_path, "test/a.jpg", "test/b.jpg", "test/c.jpg", **{name: WHOLE_PICTURES[name]}, **STRAY)
    assert poses(tmp_path, rest_is_none=True) == {"a": ("thumb_up", ""), "b": ("ok", "")}


@pytest.mark.parametrize(
    "sheet",
    [
        "92;Thumb Up\n7;No gesture\n",
        "Made in May\n92,Thumb Up,\n7,No gesture,",
        "video_id,label,frames\n92,Thumb Up,3\n7,No gesture,3",
    ],
)
def test_a_labelled_folder_of_numbered_frames_is_one_clip(tmp_path, sheet):
    frames = (f"20bn/{clip}/{number:05}.jpg" for clip in (92, 7, 555) for number in (1, 2, 3))
    write(tmp_path, *frames, **{"validation.csv": sheet, "labels.csv": "Thumb Up\nNo gesture", "test.csv": "555"})
    assert poses(tmp_path) == {"92": ("thumb_up", ""), "7": ("none", "")}
    assert len(read_items([tmp_path], pytest.fail)) == 2 * 10


@pytest.mark.parametrize(
    "files",
    [
        {"via.json": {"a.jpg123": {"filename": "a.jpg", "regions": []}}},
        {"test/a.json": {"shapes": []}},
        {"cvat.xml": '<annotations><image name="test/a.jpg"/></annotations>'},
        {"truth.csv": "file,first,second\na.jpg,cat,dog"},
        {"a-failed-export.csv": ""},
        {"truth.jsonl": '{"source-ref": "s3://set/a.jpg"}'},
    ],
    ids=lambda files: next(iter(files)),
)
def test_an_annotation_file_that_is_not_understood_is_named_and_gives_no_negatives(tmp_path, files):
    write(tmp_path, "test/a.jpg", **files, **STRAY)
    with pytest.raises(HandcueError, match=f"{next(iter(files))}: seems to label"):
        poses(tmp_path, rest_is_none=True)


@pytest.mark.parametrize(
    ("person", "encoding"),
    [("李娜", "utf-8"), ("李娜", "utf-8-sig"), ("Jürgen", "cp1252"), ("Jürgen", "utf-8"), ("José", "cp1252")],
)
@pytest.mark.parametrize("rows", [1, 2, 30])
def test_names_in_a_sheet_are_not_garbled(tmp_path, person, encoding, rows):
    sheet = "file;label;person\r\n" + "".join(f"img{n}.jpg;peace;{person}\r\n" for n in range(rows))
    write(tmp_path, *(f"img{n}.jpg" for n in range(rows)), **{"x.csv": sheet.encode(encoding)})
    assert set(poses(tmp_path).values()) == {("peace", person.lower())}


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"boxes": [[]] * 4, "not_hands": [BOX], "edited": True}, [("no_hand", [])]),
        ({"boxes": [[BOX]] * 4, "not_hands": [(0, 0, 9, 9)], "edited": True}, [(None, [("none", BOX, 0.5)])]),
        ({"boxes": [[]] * 4, "passed_over": [BOX]}, [("none", [])] * 4),
        ({"looks_like": "peace"}, []),
    ],
    ids=["not a hand", "another box", "no box was sure", "a label in doubt"],
)
def test_what_the_user_did_to_a_capture_s_boxes_reaches_training(tmp_path, record, expected):
    files = small_capture()
    files["capture.json"] = json.loads(files["capture.json"]) | record
    write(tmp_path / "none" / "20260101-120000000-00000000-sample", **files)
    items = read_items([write(tmp_path, "like/a.png")], pytest.fail)[1:]
    hands = [[(hand.pose, hand.box, hand.box_trust) for hand in item.labelled.annotations] for item in items]
    assert list(zip((item.pose for item in items), hands, strict=True)) == expected
