"""Inflating a ResNet's kernels in time, so that a still clip gives what its picture gave."""

from typing import Any

from torch import nn

STEM_SPAN = 5  # frames under the first kernel
BLOCK_SPAN = 3  # and under the first kernel of every other block


def inflated(stages: list[Any], *, frozen: bool) -> list[nn.Module]:
    """Time is halved in the stem and again after the first residual stage.

    An inflated kernel starts as a mean over frames, which blurs whatever moves. Frozen stages
    could never unlearn that, so theirs span one frame.
    """
    stem_span, block_span = (1, 1) if frozen else (STEM_SPAN, BLOCK_SPAN)
    stem, *layers = stages
    stem[0] = _convolution(stem[0], stem_span, step=2)
    stem[3] = nn.MaxPool3d((1, 3, 3), (1, 2, 2), (0, 1, 1))
    for layer in layers:
        for block in layer[::2]:
            block.conv1 = _convolution(block.conv1, block_span)
    for stage in stages:
        _add_time(stage)
    layers[0].append(nn.MaxPool3d((2, 1, 1), ceil_mode=True))
    return [stem, *layers]


def _add_time(module: nn.Module) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Conv2d):
            setattr(module, name, _convolution(child, 1))
        elif isinstance(child, nn.BatchNorm2d):
            norm = nn.BatchNorm3d(child.num_features)
            norm.load_state_dict(child.state_dict())
            setattr(module, name, norm)
        else:
            _add_time(child)


def _convolution(flat: Any, span: int, step: int = 1) -> nn.Conv3d:
    deep = nn.Conv3d(
        flat.in_channels,
        flat.out_channels,
        (span, flat.kernel_size[0], flat.kernel_size[1]),
        (step, flat.stride[0], flat.stride[1]),
        (0, flat.padding[0], flat.padding[1]),
        bias=False,
        device="meta",
    )
    deep.weight = nn.Parameter(flat.weight.detach()[:, :, None].repeat(1, 1, span, 1, 1) / span)
    if span > 1:  # zeros before and after would dim the ends of a short clip
        deep.register_forward_pre_hook(lambda _, clip: _held(clip[0], span // 2))
    return deep


def _held(clip: Any, frames: int) -> Any:
    return nn.functional.pad(clip, (0, 0, 0, 0, frames, frames), mode="replicate")
