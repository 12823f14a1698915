"""Makes the README's animation from the demo, with the real models and the real renderer."""

from pathlib import Path

import cv2
from PIL import Image
from PySide6.QtWidgets import QApplication

from handcue.app.reactions.overlay import Burst, Overlay
from handcue.app.reactions.renderer import paint_on_frame
from handcue.app.reactions.sprites import sprite
from handcue.app.sources.source import DEMO
from handcue.inference import Recognizer
from handcue.inference.io import media

SPANS, GAP_SECONDS, SIZE_WH = ((0, 5.6), (25.4, 29.4)), 0.08, (480, 270)

application, recognizer, show, pictures = QApplication([]), Recognizer(), Overlay(), []
for frame, seconds in media.read_video(DEMO.path, GAP_SECONDS):
    for reaction in recognizer.feed(frame, seconds).reactions:
        xy = reaction.box.centre[0] / frame.shape[1], reaction.box.centre[1] / frame.shape[0]
        show = show.with_burst(Burst(reaction.gesture, sprite(reaction.emoji), xy, seconds, reaction.hands))
    if any(start <= seconds < end for start, end in SPANS):
        paint_on_frame(small := cv2.resize(frame, SIZE_WH, interpolation=cv2.INTER_AREA), show, seconds)
        pictures.append(Image.fromarray(small[..., ::-1]))
target = Path(__file__).with_name("demo.webp")
pictures[0].save(target, save_all=True, append_images=pictures[1:], duration=round(GAP_SECONDS * 1000), loop=0)
