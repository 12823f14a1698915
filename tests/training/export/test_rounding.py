import torch

from handcue.training.export import rounding


def test_compensated_rounding_keeps_to_the_levels_and_beats_plain_rounding():
    torch.manual_seed(0)
    conv, images = torch.nn.Conv2d(4, 6, 3, groups=2), torch.rand(20, 1, 4, 8, 8) + 3
    rounded = rounding.with_rounded_weights(conv, [{"image": image.numpy()} for image in images])
    step = conv.weight.abs().amax((1, 2, 3), keepdim=True) / rounding.LEVELS
    assert torch.allclose(rounded.weight / step, (rounded.weight / step).round(), atol=1e-3)
    plain = torch.nn.functional.conv2d(images[0], (conv.weight / step).round() * step, conv.bias, groups=2)
    assert (rounded(images[0]) - conv(images[0])).norm() < 0.6 * (plain - conv(images[0])).norm()
