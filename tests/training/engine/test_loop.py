from dataclasses import replace

import numpy as np
import pytest
import torch

from handcue.inference import HandcueError
from handcue.training import parallel
from handcue.training.engine import loop
from handcue.training.engine.cores import torch_threads
from handcue.training.engine.plan import Plan
from handcue.training.engine.run import Run, Setup
from handcue.training.engine.step import MixedPrecisionStep, Step
from handcue.training.models.backbone import conv_block
from handcue.training.models.networks import Classifier

PLAN = Plan("line", epochs=8, epoch_samples=64, batch=16, learning_rate=0.1)


class Line(Classifier):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layer = torch.nn.Linear(2, 2)

    def logits(self, image):
        return self.layer(image)


def signed_point(sign, rng, negative):
    point = rng.standard_normal(2, np.float32)
    return {"image": point, "possible": np.array([True, False]) == (sign * point[0] > 0)}


def fit(folder, plan=PLAN, split=(1, 1), data="", **setup):
    progress = Run(Setup(folder, **setup), data).fit(network := Line(), plan, signed_point, split)
    return network, progress


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    whole, progress = fit(tmp_path / "whole")
    assert progress.losses[-1][1] < 0.5 * progress.losses[0][1]
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        curves = loop.learning_curves
        patch.setattr(loop, "learning_curves", lambda done, plan: 1 / (len(done.losses) - 4) and curves(done, plan))
        fit(tmp_path / "killed")
    assert torch.equal(whole.layer.weight, fit(tmp_path / "killed")[0].layer.weight)
    assert (tmp_path / "killed" / "line.png").exists()


@pytest.mark.parametrize("change", [{"data": "other"}, {"pretrained": False}, {"seed": 1}, {"rate": 0.2}], ids=str)
def test_a_checkpoint_of_other_options_is_not_resumed(tmp_path, change):
    fit(tmp_path, short := replace(PLAN, epochs=2))
    with pytest.raises(HandcueError, match="other data, options or plans"):
        fit(tmp_path, replace(short, learning_rate=change.pop("rate", short.learning_rate)), **change)


def test_training_stops_early_when_validation_gets_worse(tmp_path):
    assert len(fit(tmp_path, replace(PLAN, epochs=9), (1, -1))[1].losses) == 5


def test_a_timed_run_shares_what_is_left_of_its_time_among_its_epochs():
    progress = loop.Progress(costs=[(1000, 10), (4000, 20)])
    assert progress.next_samples(PLAN.timed(90)) == 200 * 60 / 6


@pytest.mark.skipif(not parallel.CAN_FORK, reason="processes are forked only on Linux")
@pytest.mark.parametrize(("workers", "wanted"), [(None, (1, 3)), (0, (0, 4))])
def test_workers_take_their_cores_from_torch_unless_their_number_is_given(tmp_path, monkeypatch, workers, wanted):
    shared = []
    monkeypatch.setattr(loop.Trainer, "fit", lambda *given: shared.append((given[-1], torch.get_num_threads())))
    with torch_threads(4):
        fit(tmp_path, replace(PLAN, sampling_share=0.25), workers=workers)
        assert shared == [wanted] and torch.get_num_threads() == 4


def test_mixed_precision_spares_depthwise_convolutions_and_gives_nearly_the_same_gradients():
    class Small(Classifier):
        def __init__(self):
            super().__init__()
            self.dense, self.depthwise = conv_block(3, 4, 3), conv_block(4, 4, 3, groups=4)

        def logits(self, image):
            return self.depthwise(self.dense(image)).mean((2, 3))

    torch.manual_seed(0)
    network, batch = Small(), {"image": torch.randn(16, 3, 8, 8), "possible": torch.eye(4, dtype=bool).repeat(4, 1)}
    gradients = []
    for step in (Step, MixedPrecisionStep):
        step(network)(batch)
        gradients.append([block[0].weight.grad.flatten() for block in (network.dense, network.depthwise)])
    assert all(torch.cosine_similarity(*pair, dim=0) > 0.98 for pair in zip(*gradients, strict=True))
    assert [torch.equal(gradient, gradient.bfloat16().float()) for gradient in gradients[1]] == [True, False]
