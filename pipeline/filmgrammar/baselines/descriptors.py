"""The hand-made descriptors, each read by an SVM."""

from collections.abc import Mapping

import cv2
import numpy as np
import torch
from torch import Tensor

from filmgrammar.baselines.histograms import STILL, polar_histogram, regions, velocities
from filmgrammar.baselines.svm import SVM

GRID = 3
ANGLES = 12
SPEEDS = tuple(STILL * 3**step for step in range(5))
HSV_STEPS = np.array([256 // 8, 256 // 4, 256 // 4])  # eight hues, four saturations, four values


class DCR(SVM):
    """DCR: the share of the picture, and of each ninth, that has the frame's commonest colour."""

    def describe(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return torch.cat([self._of_one(_picture(clip)[None]) for clip in inputs["frame"]])

    def _of_one(self, clip: Tensor) -> Tensor:
        rgb = (clip.float().movedim(1, -1) * 255).round().byte()
        hsv = cv2.cvtColor(rgb.reshape(-1, 1, 3).cpu().numpy(), cv2.COLOR_RGB2HSV_FULL)
        bins = (hsv // HSV_STEPS) @ np.array([16, 4, 1])
        colours = torch.from_numpy(bins).to(rgb.device).view(rgb.shape[:-1])
        dominant = colours == colours.flatten(2).mode().values[..., None, None]
        shares = regions(dominant.float(), GRID).mean(dim=-1)
        return _over_time(torch.cat([shares, shares.mean(dim=-1, keepdim=True)], dim=-1))


class CAMHID(SVM):
    """For each ninth of the picture, a histogram over time of its principal direction of motion."""

    def describe(self, inputs: Mapping[str, Tensor]) -> Tensor:
        vectors = regions(velocities(inputs["flow"]), GRID)
        before, after = (
            (vectors[:, :-1], vectors[:, 1:]) if vectors.shape[1] > 1 else (vectors,) * 2
        )
        consistent = (after - before).abs() <= (after + before).abs() / 2 + STILL
        kept = torch.view_as_real(torch.cat([before * consistent, after * consistent], dim=-1))
        axis = torch.linalg.svd(kept, full_matrices=False).Vh[..., 0, :]
        along = (kept.mean(dim=-2) * axis).sum(dim=-1, keepdim=True)  # also settles the axis's sign
        principal = torch.view_as_complex((axis * along).contiguous())
        return polar_histogram(principal.transpose(1, 2), ANGLES, (STILL,)).flatten(1).sqrt()


class MotionHistogram(SVM):
    """2DMH: a polar histogram of each flow field, and how much of it leads away from the centre."""

    def describe(self, inputs: Mapping[str, Tensor]) -> Tensor:
        field = velocities(inputs["flow"])
        down, across = (torch.linspace(-1, 1, n, device=field.device) for n in field.shape[2:])
        away = (across + 1j * down[:, None]).sgn()
        outward = (field.sgn() * away.conj()).real * (field.abs() > STILL)
        bands = polar_histogram(field.flatten(2), ANGLES, SPEEDS)
        # A band also counts what is faster, so that neighbouring speeds look alike.
        shares = bands.flip(2).cumsum(dim=2).flatten(2).sqrt()
        return _over_time(torch.cat([shares, outward.mean(dim=(2, 3))[..., None]], dim=-1))


def _picture(clip: Tensor) -> Tensor:
    """(C, N, H, W) without the zeros that fit it to the input's shape, which are no colour."""
    lit = clip.any(dim=(0, 1))
    inside = clip[:, :, lit.any(dim=1)][..., lit.any(dim=0)]
    return inside if min(inside.shape[2:]) >= GRID else clip


def _over_time(per_frame: Tensor) -> Tensor:
    return torch.cat([per_frame.mean(dim=1), per_frame.std(dim=1, correction=0)], dim=1)
