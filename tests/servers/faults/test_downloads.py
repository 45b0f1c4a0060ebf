"""Downloads that break off, from stand-ins on loopback for conda-forge and the model hub."""

import hashlib
import io
import json
import os
import sys
import tarfile
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from subprocess import PIPE, Popen

import numpy as np
import pytest
import safetensors.numpy
from django.conf import settings

from language import downloads
from language.cache import cache_folder, cached_folder
from language.downloads import DownloadError, download_pipeline

pytestmark = pytest.mark.servers
COMMIT = "0" * 40


class Files(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.path = self.path.replace(COMMIT, "main")
        data = self.server.files.get(self.path)
        self.send_response(404 if data is None else 200)
        self.send_header("Content-Length", len(data or b""))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(data or b"").hexdigest())
        if data is None:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return data or b""

    def do_GET(self):
        data = self.do_HEAD()
        self.wfile.write(data[: len(data) // 2] if self.path == self.server.broken else data)

    def log_message(self, *details):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("LINGAUGE_CACHE", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def conda_channel(weights):
    version, package = downloads.PIPELINE_VERSION, io.BytesIO()
    with tarfile.open(fileobj=package, mode="w:bz2") as archive:
        entry = tarfile.TarInfo(f"site-packages/tiny/tiny-{version}/weights")
        entry.size = len(weights)
        archive.addfile(entry, io.BytesIO(weights))
    name, data = f"spacy-model-tiny-{version}-0.tar.bz2", package.getvalue()
    record = {"name": "spacy-model-tiny", "version": version, "build": "0", "build_number": 0}
    record |= {"subdir": "noarch", "depends": [], "sha256": hashlib.sha256(data).hexdigest()}
    index = json.dumps({"info": {"subdir": "noarch"}, "packages": {name: record}})
    return {f"/channel/noarch/{name}": data, "/channel/noarch/repodata.json": index.encode()}


def test_half_a_pipeline_is_never_kept_and_the_next_try_gets_it_whole(server, monkeypatch):
    monkeypatch.setattr(downloads, "CHANNEL", f"{server.url}/channel")
    server.files = conda_channel(weights := os.urandom(100_000))
    server.broken = next(iter(server.files))
    fetch = partial(cached_folder, "tiny", partial(download_pipeline, "tiny"))
    with pytest.raises(DownloadError, match="Could not download tiny"):
        fetch()
    (cache_folder() / "tiny.partial-of-a-killed-worker").mkdir()
    server.broken = None
    assert (fetch() / "weights").read_bytes() == weights
    assert [path.name for path in cache_folder().iterdir() if path.is_dir()] == ["tiny"]


LOAD_TWICE = """
import sys, time
from transformers import AutoModel
from language.pretrained import load_pretrained

time.sleep = lambda seconds: None  # The hub's client pauses between its own tries.
for _ in sys.stdin:
    try:
        _, model = load_pretrained("drills/tiny", AutoModel)
        print(model.embeddings.word_embeddings.weight.sum().item(), flush=True)
    except OSError as error:
        print(error, flush=True)
"""


def model_hub():
    config = {"model_type": "bert", "vocab_size": 5, "hidden_size": 400, "intermediate_size": 4}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 1}
    weights = {"embeddings.word_embeddings.weight": np.ones((5, 400), np.float32)}
    files = {
        "model.safetensors": safetensors.numpy.save(weights),
        "config.json": json.dumps(config).encode(),
        "vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n",
    }
    return {f"/drills/tiny/resolve/main/{name}": data for name, data in files.items()}


def test_half_a_model_is_never_loaded_and_the_next_try_gets_it_whole(server, tmp_path):
    server.files = model_hub()
    server.broken = next(iter(server.files))
    hub = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "0"}
    with Popen(
        [sys.executable, "-c", LOAD_TWICE],
        env=os.environ | hub,
        cwd=settings.BASE_DIR,
        stdin=PIPE,
        stdout=PIPE,
        text=True,
    ) as worker:
        print(file=worker.stdin, flush=True)
        assert "Could not load the language model drills/tiny" in worker.stdout.readline()
        server.broken = None
        assert worker.communicate("\n")[0] == "2000.0\n"
