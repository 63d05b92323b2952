"""Arrays of samples, made small enough to travel in a page."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np

from weighup.numerics import Array

SparseForm = tuple[list[int], list[float]]  # a sum of terms: their numbers, and their factors


def as_text(array: Array, kind: str) -> str:
    """In base 64, as little-endian numbers of a NumPy kind such as "u1"."""
    return base64.b64encode(np.ascontiguousarray(array, dtype=f"<{kind}").tobytes()).decode()


@dataclass(frozen=True, eq=False)
class Packed:
    """Each number stands for the mean of an equally likely band of its row, so any prior keeps its shape."""

    codes: Array  # (rows, samples)
    levels: Array  # (rows, bands)

    @classmethod
    def of(cls, rows: Array, width: int) -> "Packed":
        """`width` is in bytes."""
        bands = 256 if width == 1 else 4096
        size = rows.shape[1]
        codes = np.zeros(rows.shape, dtype=np.int64)
        levels = np.zeros((len(rows), bands), dtype=np.float32)
        for row, own_codes, own_levels in zip(rows, codes, levels, strict=True):
            # Equal numbers share a band, so that a constant stays one, and ties stay ties.
            own_codes[:] = np.searchsorted(np.sort(row), row) * bands // size
            counts = np.bincount(own_codes, minlength=bands)
            own_levels[:] = np.bincount(own_codes, row, minlength=bands) / np.maximum(counts, 1)
        return cls(codes, levels)

    @property
    def unpacked(self) -> Array:
        return np.take_along_axis(self.levels, self.codes, axis=1)

    def to_dict(self) -> dict[str, Any]:
        bands = self.levels.shape[1]
        codes = as_text(self.codes, "u1" if bands == 256 else "u2")
        return {"bands": bands, "codes": codes, "levels": as_text(self.levels, "f4")}


def sparse(form: Array) -> SparseForm:
    """Without its zeros."""
    held = np.flatnonzero(form)
    return held.tolist(), [float(f"{factor:.12g}") for factor in form[held]]
