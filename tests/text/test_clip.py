import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from furnisher.core.errors import ModelError
from furnisher.core.options import Options
from furnisher.core.room import Room
from furnisher.core.text import load_clip, understand
from furnisher.core.text.clip import WEIGHTS
from furnisher.training.sentences import embed_cached


@pytest.fixture(scope="module")
def clip():
    if load_clip(Options()) is None:
        pytest.skip("CLIP is not installed or has not been fetched")
    return load_clip(Options())


def test_without_weights_there_is_no_clip(tmp_path):
    assert load_clip(Options(cache=tmp_path)) is None
    assert not list(tmp_path.iterdir())
    with pytest.raises(ModelError, match="no CLIP at"):
        load_clip(Options(clip=tmp_path))


def test_damaged_weights(tmp_path):
    pytest.importorskip("open_clip")
    (tmp_path / WEIGHTS).write_bytes(b"not weights")
    with pytest.raises(ModelError, match="damaged"):
        load_clip(Options(clip=tmp_path))


def test_a_failed_download_is_explained_and_leaves_nothing(tmp_path):
    pytest.importorskip("huggingface_hub")

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(403)

        do_HEAD = do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "127.0.0.1"}
        script = "import sys; from furnisher.cli import main; sys.exit(main(sys.argv[1:]))"
        command = [sys.executable, "-c", script, "clip", "--cache", tmp_path]
        try:
            done = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True, timeout=60)
        finally:
            server.shutdown()
    assert done.returncode == 2
    assert "could not be downloaded" in done.stderr and "Traceback" not in done.stderr
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_an_embedding_does_not_depend_on_its_batch(clip):
    alone = clip._encode(["a sofa"])
    together = clip.embed(["a tall oak wardrobe in the far corner of the room", "a sofa", "a couch"])
    assert np.allclose(alone[0], together[1], atol=1e-5)
    assert np.allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)
    assert together[1] @ together[2] > together[1] @ together[0]


def test_unknown_nouns_go_to_the_nearest_category(clip):
    prompt = "a bedroom with a fauteuil and a unicorn"
    assert not understand(prompt, Room()).items
    brief = understand(prompt, Room(), clip)
    assert [(item.category, item.name) for item in brief.items] == [("armchair", "fauteuil")]
    assert brief.ignored == ("a unicorn",)
    assert len(understand("an armchair and a fauteuil", Room(), clip).items) == 1  # armchairs are counted


def test_cached_embeddings_need_no_clip(clip, tmp_path):
    file = tmp_path / "sentences.safetensors"
    first = embed_cached(["a bed", "a desk"], file, clip)
    embed_cached(["a sofa"], file, clip)
    assert np.array_equal(embed_cached(["a desk", "a bed"], file, None), first[::-1])
    with pytest.raises(ModelError, match="CLIP is needed"):
        embed_cached(["a lamp"], file, None)
