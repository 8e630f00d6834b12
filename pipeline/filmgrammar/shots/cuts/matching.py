"""How well the blocks of one picture can be found in another, for many pairs at once."""

import cv2
import numpy as np

FLAT = 128  # the grey of a texture picture where there is no texture
UNRELATED = 0.6  # about the cost of two blocks that have nothing in common


def quartiles(blocks: np.ndarray) -> np.ndarray:
    """(pairs, blocks) to (3, pairs)."""
    return np.sort(blocks, 1)[:, np.array([1, 2, 3]) * blocks.shape[1] // 4].T


class Textures:
    """Pictures of texture alone, uint8 (frames, height, width), ready to be matched."""

    def __init__(self, pictures: np.ndarray, reach: tuple[int, int], block: int) -> None:
        self._reach, self._block = reach, block
        self._pictures = pictures
        across, down = reach
        self._padded = np.pad(pictures, ((0, 0), (down, down), (across, across)), "edge")
        self._energy = self._block_means(pictures, np.full_like(pictures, FLAT)).astype(np.float32)

    def costs(self, first: slice, second: slice) -> np.ndarray:
        """(6, pairs), from 0 for the same texture to about UNRELATED.

        In place; with the best shift of the whole; with each block's best shift; and the three
        quartiles of the last among the blocks.
        """
        across, down = self._reach
        pictures, padded = self._pictures[second], self._padded[first]
        _, height, width = pictures.shape
        shifted = []
        for x in range(2 * across + 1):
            strip = np.ascontiguousarray(padded[:, :, x : x + width])
            shifted += [
                self._block_means(pictures, strip[:, y : y + height]) for y in range(2 * down + 1)
            ]
        differences = np.stack(shifted)
        energy = self._energy[first] + self._energy[second] + 4
        wholes = np.einsum("spb->sp", differences.astype(np.uint16))
        best = differences.min(0).astype(np.float32)
        totals = np.stack([wholes[len(wholes) // 2], wholes.min(0), best.sum(1)]) / energy.sum(1)
        return np.concatenate([totals, quartiles((best + 2 * UNRELATED) / energy)])

    def _block_means(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Mean absolute difference in each block. OpenCV halves a picture far faster than it
        divides it by eight, so the pictures are stacked into one and halved repeatedly."""
        count, _, width = first.shape
        means = cv2.absdiff(first.reshape(count, -1), second.reshape(count, -1)).reshape(-1, width)
        for _ in range(self._block.bit_length() - 1):
            means = cv2.resize(means, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return means.reshape(count, -1)
