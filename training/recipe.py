"""How long and how fast each network is trained."""

from dataclasses import replace

from handcue.training.engine.loop import Plan
from handcue.training.samplers import samples, sequences

FINDER = Plan("finder", samples.finder_sample, epochs=12, epoch_samples=9600, batch=32, learning_rate=2e-3)
TRACKER = Plan("tracker", samples.tracker_sample, epochs=14, epoch_samples=24000, batch=64, learning_rate=2.5e-3)
# The second passes add the first ones' mistakes, and generated hands.
FINDER_AGAIN = replace(FINDER, name="finder_again", learning_rate=1.2e-3, repeats=3)
TRACKER_AGAIN = replace(TRACKER, name="tracker_again", epochs=17, learning_rate=1.8e-3, repeats=3)
READER = replace(TRACKER_AGAIN, name="reader", sampler=samples.reader_sample, epochs=15)
CNN3D = Plan("cnn3d", sequences.sequence_sample, epochs=8, epoch_samples=9600, batch=32, learning_rate=2e-4)
GENERATED_HANDS = 28000
