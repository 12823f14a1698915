"""How long and how fast each network is trained."""

from handcue.training import samples, sequences
from handcue.training.loop import Plan

FINDER = Plan("finder", samples.finder_sample, epochs=28, epoch_samples=8000, batch=32, learning_rate=2e-3)
TRACKER = Plan("tracker", samples.tracker_sample, epochs=56, epoch_samples=24000, batch=64, learning_rate=2e-3)
EVENED = Plan("evened", samples.evened_tracker_sample, epochs=20, epoch_samples=24000, batch=64, learning_rate=8e-4)
READER = Plan("reader", samples.reader_sample, epochs=38, epoch_samples=24000, batch=64, learning_rate=2e-3)
CNN3D = Plan("cnn3d", sequences.sequence_sample, epochs=14, epoch_samples=8000, batch=32, learning_rate=4e-4)
