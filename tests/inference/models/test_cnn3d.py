from scenery import scene

from handcue import assets
from handcue.inference import Box
from handcue.inference.models.cnn3d import load_cnn3d

BOX = Box.around(200, 210, 130, 140)


def after(earlier, newest):
    """The box stays where it is, so only the pixels can show a movement."""
    cnn3d = load_cnn3d(assets.FOLDER / "cnn3d.onnx")
    return cnn3d.read(newest, BOX, [cnn3d.read(frame, BOX) for frame in earlier])


def test_the_earlier_frames_say_whether_a_pose_is_held():
    palm = scene("hand_raise")
    assert after([palm] * 3, palm).held > 0.8
    assert after([scene("fist")] * 3, palm).held < 0.2
