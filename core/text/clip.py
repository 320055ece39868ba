"""CLIP ViT-B/32 with OpenAI's weights: fetching them, and embedding sentences and pictures."""

import hashlib
from collections.abc import Generator, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
from platformdirs import user_cache_path

from ..errors import ModelError
from ..options import Options

if TYPE_CHECKING:
    from PIL.Image import Image

REPOSITORY = "timm/vit_base_patch32_clip_224.openai"
WEIGHTS = "open_clip_model.safetensors"
SHA256 = "e6d1bd7789aa45192b3bf90570a789b478bae1b74ebcce7eddd908e83a2b7c31"
BYTES = 605_143_284
WIDTH = 512
MEMORY = 20_000  # sentences whose embeddings are remembered
BATCH = 64
NEEDS_EXTRA = "CLIP needs the package open_clip_torch: install Furnisher with its 'clip' extra"


def _folder(cache: Path | None) -> Path:
    return (cache or user_cache_path("furnisher", appauthor=False)) / "clip"


def clip_folder(cache: Path | None = None) -> Path | None:
    """The folder with the fetched weights, or None before they are fetched."""
    return _folder(cache) if (_folder(cache) / WEIGHTS).is_file() else None


def fetch_clip(cache: Path | None = None) -> Generator[float, None, Path]:
    """Downloads the weights once, yielding progress. A download that fails or is closed leaves no file behind."""
    if folder := clip_folder(cache):
        return folder
    try:
        from huggingface_hub import HfFileSystem
    except ImportError as error:
        raise ModelError(NEEDS_EXTRA) from error
    folder, digest = _folder(cache), hashlib.sha256()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            part = Path(scratch, WEIGHTS)
            with HfFileSystem().open(f"{REPOSITORY}/{WEIGHTS}", "rb", block_size=0) as source, part.open("wb") as file:
                while chunk := source.read(1 << 20):
                    file.write(chunk)
                    digest.update(chunk)
                    yield min(file.tell() / BYTES, 1.0)
            if digest.hexdigest() != SHA256:
                raise OSError("what arrived is not the published file")
            part.replace(folder / WEIGHTS)
    except Exception as error:  # the hub's releases raise the errors of different HTTP libraries
        raise ModelError(
            f"CLIP could not be downloaded to {folder}: {error}. Check the connection and the free space, or put "
            f"{WEIGHTS} from huggingface.co/{REPOSITORY} in that folder. Prompts also work without CLIP"
        ) from error
    return folder


class Clip:
    """The model, on the CPU. Embeddings are unit rows of float32."""

    def __init__(self, file: Path) -> None:
        try:
            import open_clip
        except ImportError as error:
            raise ModelError(NEEDS_EXTRA) from error
        import torch
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        with torch.device("meta"):  # skips seconds of random initialisation, and leaves torch's seed alone
            self._model = open_clip.CLIP(**open_clip.get_model_config("ViT-B-32-quickgelu")).eval()
        try:
            self._model.load_state_dict({key: value.float() for key, value in load_file(file).items()}, assign=True)
        except (OSError, SafetensorError, RuntimeError) as error:
            raise ModelError(f"{file} is damaged, or is not {WEIGHTS} from {REPOSITORY}: fetch it again") from error
        self._tokenize = open_clip.SimpleTokenizer()
        self._prepare = open_clip.image_transform(224, is_train=False)
        self._known: dict[str, np.ndarray] = {}

    def embed(self, sentences: Sequence[str]) -> np.ndarray:
        """[n, 512]. Sentences that came before are not embedded again."""
        if len(self._known) > MEMORY:
            self._known.clear()
        new = sorted(set(sentences) - self._known.keys(), key=lambda sentence: (len(sentence), sentence))
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            self._known.update(zip(batch, self._encode(batch), strict=True))
        return np.array([self._known[sentence] for sentence in sentences], np.float32).reshape(-1, WIDTH)

    def _encode(self, sentences: list[str]) -> np.ndarray:
        """open_clip's `encode_text` without the padding to 77 tokens, which a causal model never looks at."""
        import torch

        model, tokens = self._model, self._tokenize(sentences)
        ends = tokens.argmax(-1)
        length = int(ends.max()) + 1
        with torch.inference_mode():
            x = model.token_embedding(tokens[:, :length]) + model.positional_embedding[:length]
            x = model.transformer(x, attn_mask=torch.full((length, length), -torch.inf, dtype=x.dtype).triu(1))
            x = model.ln_final(x[torch.arange(len(x)), ends]) @ model.text_projection
            return torch.nn.functional.normalize(x, dim=-1).numpy()

    def embed_images(self, images: Sequence["Image"]) -> np.ndarray:
        """[n, 512]"""
        import torch

        rows = [np.empty((0, WIDTH), np.float32)]
        with torch.inference_mode():
            for start in range(0, len(images), BATCH):
                batch = torch.stack([self._prepare(image) for image in images[start : start + BATCH]])
                rows.append(self._model.encode_image(batch, normalize=True).numpy())
        return np.concatenate(rows)


_open = lru_cache(maxsize=1)(Clip)


def load_clip(options: Options) -> Clip | None:
    """The CLIP that the options ask for, loaded once. None where it is off, not installed or not fetched."""
    if isinstance(options.clip, bool):
        folder = clip_folder(options.cache) if options.clip and find_spec("open_clip") else None
        return _open(folder / WEIGHTS) if folder else None
    file = options.clip / WEIGHTS if options.clip.is_dir() else options.clip
    if not file.is_file():
        raise ModelError(f"There is no CLIP at {options.clip}: name a folder with {WEIGHTS} from {REPOSITORY}")
    return _open(file)
