"""One forward and backward pass: plain, in mixed precision on a CPU, or on one GPU as a CUDA graph."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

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
        (loss := self._forward(batch)).backward()
        return loss.detach()

    def _forward(self, batch: Batch) -> Tensor:
        return _mean_loss(self._network, batch)


class _DepthwiseInFloat32(TorchFunctionMode):
    """In bfloat16, the backward pass of a depthwise convolution can take twenty times as long."""

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.conv2d and args[1].shape[1] == 1:
            with torch.autocast("cpu", enabled=False):
                return func(args[0].float(), *args[1:], **kwargs or {}).to(args[0].dtype)
        return func(*args, **kwargs or {})


class MixedPrecisionStep(Step):
    def _forward(self, batch: Batch) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16), _DepthwiseInFloat32():
            return super()._forward(batch)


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
