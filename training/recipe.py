"""Every training plan: how long and how fast each network is trained."""

from dataclasses import replace

from handcue.training.engine.plan import ADAM_FOR_GANS, Plan

# `handcue train`
FINDER = Plan(
    "finder", epochs=20, epoch_samples=4800, batch=32, learning_rate=2e-3, repeats=2,
    sampling_share=0.24, mixed_precision=True,
)  # fmt: skip
TRACKER = Plan(
    "tracker", epochs=20, epoch_samples=12800, batch=64, learning_rate=2.5e-3, repeats=3,
    sampling_share=0.45, mixed_precision=True,
)  # fmt: skip
READER = replace(TRACKER, name="reader", epochs=16, repeats=2, time_share=0.65)
CNN3D = replace(TRACKER, name="cnn3d", epochs=8, epoch_samples=3200, batch=32, learning_rate=4e-4, time_share=0.33)
VERIFIER = Plan("verifier", epochs=20, epoch_samples=2400, batch=32, learning_rate=1.5e-3, weight_decay=0.05)
MASKS = Plan("masks", epochs=8, epoch_samples=8000, batch=64, learning_rate=2e-3, mines=False, time_share=0.25)
GENERATOR = Plan(
    "gesture_gan", epochs=12, epoch_samples=2400, batch=16, learning_rate=6e-4, optimizer=ADAM_FOR_GANS, weight_decay=0,
    mines=False, keeps_last=True, repeats=4, metrics=("colour", "identity", "cycle", "discriminator"), time_share=0.3,
)  # fmt: skip
GENERATOR_ABLATION = replace(GENERATOR, name="gesture_gan_ablation")
GENERATED_HANDS = 16000
# When the networks train side by side, each gets this share of the processes that make samples.
WORKER_SHARES = {"verifier": 0.35, "tracker": 0.17, "cnn3d": 0.17, "finder": 0.16, "generator": 0.1, "masks": 0.05}

# `handcue train --from MODEL --deep`. A rate is a share of each filter's size.
DEEP_FINDER = replace(FINDER, epochs=12, epoch_samples=4480, learning_rate=2e-3, weight_decay=0, keeps_last=True)
DEEP_TRACKER = replace(TRACKER, epochs=12, epoch_samples=8960, learning_rate=2e-3, weight_decay=0, keeps_last=True)
DEEP_VERIFIER = replace(
    VERIFIER, epochs=10, epoch_samples=2880, learning_rate=7e-4, weight_decay=0, keeps_last=True, mines=False
)
DEEP_CNN3D = replace(DEEP_VERIFIER, name="cnn3d", epochs=6, epoch_samples=2400, mixed_precision=True)

# `handcue harden`
HARDEN = Plan("hardened", epochs=5, epoch_samples=3200, batch=32, learning_rate=2e-4, weight_decay=0, mines=False)

# `handcue study false-alarms`
OURS = Plan("ours", epochs=6, epoch_samples=9600, batch=64, learning_rate=2e-3, mines=False, keeps_last=True)
MOBILENET = replace(OURS, name="mobilenet", epochs=3, epoch_samples=6400, batch=32, learning_rate=1e-3)
SIX_LAYERS_STILLS = replace(OURS, name="six_layers_stills", epochs=14, batch=32, learning_rate=3e-3)
SIX_LAYERS = replace(SIX_LAYERS_STILLS, name="six_layers", epochs=2, epoch_samples=6400, learning_rate=1e-3)
# Each starting model is then trained further, once with each kind of negative.
OURS_FURTHER = replace(OURS, epochs=2, epoch_samples=6400, learning_rate=1.2e-3)
MOBILENET_FURTHER = replace(MOBILENET, epochs=2, epoch_samples=4000, learning_rate=6e-4)
SIX_LAYERS_STILLS_FURTHER = replace(SIX_LAYERS_STILLS, epochs=2, epoch_samples=9600, learning_rate=1.5e-3)
SIX_LAYERS_FURTHER = replace(SIX_LAYERS, epoch_samples=1600, learning_rate=4e-4)

# `handcue study hack`
HACK_GAN = Plan(
    "gan", epochs=3, epoch_samples=8000, batch=32, learning_rate=1.5e-3, optimizer=ADAM_FOR_GANS, weight_decay=0,
    mines=False, keeps_last=True, metrics=("discriminator", "generator"),
)  # fmt: skip
HACK_CNN = Plan("cnn", epochs=3, epoch_samples=4080, batch=68, learning_rate=2e-3, mines=False, metrics=("MSE", "MAE"))
HACK_FINE_TUNING = replace(HACK_CNN, epochs=2, learning_rate=5e-4)
HACK_DAMAGED = replace(HACK_CNN, epoch_samples=10880)
HACK_FEW_GAN = replace(HACK_GAN, epochs=2, epoch_samples=3200, batch=16)
HACK_FEW_CNN = replace(HACK_CNN, epochs=2, epoch_samples=2040, batch=34)
