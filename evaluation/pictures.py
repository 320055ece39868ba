"""Top-down semantic pictures of rooms, their features, and the distances between two sets of those."""

import colorsys
import math
from collections.abc import Hashable, Sequence

import numpy as np
import torch
from PIL import Image, ImageDraw

from ..core.batch import batches
from ..core.categories import CATEGORIES
from ..core.encode import frame_of
from ..core.errors import ModelError
from ..core.room import Ring, Room

NETWORK = "resnet18.a1_in1k"
PIXELS = 256
SMALL_ROOMS, SIDES = ("bedroom", "kids_room", "study"), (6.1, 12.2)  # metres that a picture spans
FOLDS = 5
BACKGROUND, FLOOR, OBSTACLE = (64, 64, 64), (255, 255, 255), (0, 0, 0)
COLOURS = {
    name: tuple(round(255 * part) for part in colorsys.hls_to_rgb(i / len(CATEGORIES), 0.6, 0.65))
    for i, name in enumerate(sorted(CATEGORIES))
}


def semantic_picture(room: Room, *, floor: bool = True) -> Image.Image:
    """Each box in its category's colour, seen from above. Without the floor it is centred on the furniture."""
    frame, scale = frame_of(room), PIXELS / SIDES[room.room_type not in SMALL_ROOMS]
    centre = 0j
    if not floor and room.objects:
        corners = np.array([frame.inward(corner) for piece in room.objects for corner in piece.corners()])
        centre = complex(corners.real.min() + corners.real.max(), corners.imag.min() + corners.imag.max()) / 2
    image = Image.new("RGB", (PIXELS, PIXELS), BACKGROUND if floor else FLOOR)
    shapes: list[tuple[Ring, tuple[int, ...]]] = []
    if floor:
        shapes += [(room.floor, FLOOR), *((hole, BACKGROUND) for hole in room.holes)]
    shapes += [(p.corners(), COLOURS.get(p.category, OBSTACLE)) for p in sorted(room.objects, key=lambda p: p.top)]
    draw = ImageDraw.Draw(image)
    for ring, colour in shapes:
        points = [(frame.inward(point) - centre) * scale for point in ring]
        draw.polygon([(PIXELS / 2 + point.real, PIXELS / 2 - point.imag) for point in points], colour)
    return image


class Features:
    """The pooled features of an ImageNet classifier, which timm downloads on first use."""

    def __init__(self, device: torch.device) -> None:
        import timm.data

        try:
            self.network = timm.create_model(NETWORK, pretrained=True, num_classes=0).eval().to(device)
        except Exception as error:  # the hub's releases raise the errors of different HTTP libraries
            raise ModelError(f"timm/{NETWORK} could not be fetched ({error}). --no-images does without it") from error
        self.device = device
        config = timm.data.resolve_model_data_config(self.network)
        self.mean, self.std = (torch.tensor(config[key], device=device) for key in ("mean", "std"))

    @torch.inference_mode()
    def __call__(self, rooms: Sequence[Room], *, floor: bool) -> np.ndarray:
        rows = []
        for batch in batches(rooms, 32):
            pixels = torch.from_numpy(np.stack([np.asarray(semantic_picture(room, floor=floor)) for room in batch]))
            rows.append(self.network(((pixels.to(self.device) / 255 - self.mean) / self.std).permute(0, 3, 1, 2)))
        return torch.cat(rows).cpu().double().numpy()


def frechet(a: np.ndarray, b: np.ndarray) -> float:
    """|mu_a - mu_b|^2 + tr(S_a + S_b - 2 (S_a S_b)^(1/2)), exact also with fewer rows than columns."""
    x, y = (np.linalg.qr((rows - rows.mean(0)) / math.sqrt(len(rows) - 1))[1] for rows in (a, b))
    root = np.linalg.svd(x @ y.T, compute_uv=False).sum()
    return float(np.square(a.mean(0) - b.mean(0)).sum() + np.square(x).sum() + np.square(y).sum() - 2 * root)


def kernel_distance(a: np.ndarray, b: np.ndarray, pairs: np.ndarray) -> float:
    """The unbiased squared MMD with the kernel (x.y / d + 1)^3. `pairs` [a + b, a + b] says which rows to compare."""
    rows, n = np.concatenate([a, b]), len(a)
    kernel = (rows @ rows.T / rows.shape[1] + 1) ** 3
    within_a, within_b, across = (
        kernel[part][pairs[part]].mean() for part in (np.s_[:n, :n], np.s_[n:, n:], np.s_[:n, n:])
    )
    return float(within_a + within_b - 2 * across)


def told_apart(a: np.ndarray, b: np.ndarray, groups: np.ndarray) -> float:
    """The balanced accuracy of a linear classifier on rooms that it was not fitted to; 0.5 is chance."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.02, class_weight="balanced", max_iter=500))
    real = np.arange(len(groups)) >= len(a)
    folds = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0)
    guesses = cross_val_predict(model, np.concatenate([a, b]), real, groups=groups, cv=folds)
    return float(balanced_accuracy_score(real, guesses))


def picture_figures(a: np.ndarray, b: np.ndarray, floors: Sequence[Hashable]) -> dict[str, float]:
    """`floors` names the floor of each row of a, then of b. Pictures of one floor are alike for no merit of the
    layout, so KID does not compare them with each other and the classifier keeps them in one fold."""
    if min(len(set(floors[: len(a)])), len(set(floors[len(a) :]))) < 2 * FOLDS:
        return dict.fromkeys(("FID", "KID x 0.001", "CA %"), math.nan)
    numbers = {name: i for i, name in enumerate(dict.fromkeys(floors))}
    groups = np.array([numbers[name] for name in floors])
    return {
        "FID": frechet(a, b),
        "KID x 0.001": 1000 * kernel_distance(a, b, groups[:, None] != groups),
        "CA %": 100 * told_apart(a, b, groups),
    }
