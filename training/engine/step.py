"""One forward and backward pass: plain, or on one GPU as a CUDA graph."""

import torch
from torch import Tensor, nn

from handcue.training.models.networks import Batch

WARM_UP_STEPS = 3


def _mean_loss(network: nn.Module, batch: Batch) -> Tensor:
    losses = network(batch)
    return losses.reshape(len(losses), -1)[:, 0].mean()


class Step:
    def __init__(self, network: nn.Module) -> None:
        self._network = network

    def __call__(self, batch: Batch) -> Tensor:
        """Leaves the gradients in the network, and returns the loss."""
        self._network.zero_grad()
        (loss := _mean_loss(self._network, batch)).backward()
        return loss.detach()


class GraphedStep(Step):
    """Launching these small networks' kernels one by one takes longer than running them, so they are recorded once."""

    _graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, batch: Batch) -> Tensor:
        graph = self._graph or self._record(batch)
        for name, values in batch.items():
            self._batch[name].copy_(values, non_blocking=True)
        graph.replay()
        return self._loss

    def _run(self) -> Tensor:
        with torch.autocast("cuda", torch.bfloat16, cache_enabled=False):
            loss = _mean_loss(self._network, self._batch)
        loss.backward()
        return loss.detach()

    def _record(self, batch: Batch) -> torch.cuda.CUDAGraph:
        self._batch = {name: values.clone() for name, values in batch.items()}
        self._graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(WARM_UP_STEPS):
                self._run()
                self._network.zero_grad()
        torch.cuda.current_stream().wait_stream(stream)
        with torch.cuda.graph(self._graph, stream=stream, capture_error_mode="thread_local"):  # loaders go on meanwhile
            self._loss = self._run()
        return self._graph
