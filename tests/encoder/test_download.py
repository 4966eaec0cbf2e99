import json
import shutil
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from core import TenshotError
from core.encoder.download import REVISIONS, fetch_encoder
from core.recipe import MULTILINGUAL, Recipe

NAME, LATEST = "maker/model", "a" * 40
FILES = ["config.json", "model.safetensors", "modules.json", "2_Dense/model.safetensors", "x.bin"]


class Hub(BaseHTTPRequestHandler):
    """Each file holds its own name."""

    def do_GET(self):
        self.server.paths.append(self.path)
        status, headers, body = 200, {"X-Repo-Commit": LATEST}, ""
        if refusal := next((r for part, r in self.server.refusals.items() if part in self.path), 0):
            status, headers = refusal
        elif "/resolve/" in self.path:
            _, _, _, _, headers["X-Repo-Commit"], body = self.path.split("/", 5)
            headers["ETag"] = sha1(body.encode()).hexdigest()
        elif "/tree/" in self.path:
            listed = [{"type": "file", "path": name, "size": len(name)} for name in FILES]
            oids = [{"oid": sha1(name.encode()).hexdigest()} for name in FILES]
            body = json.dumps([one | oid for one, oid in zip(listed, oids, strict=True)])
        else:
            body = json.dumps({"id": NAME, "sha": LATEST})
        self.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode() if self.command == "GET" else b"")

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.refusals = [], {}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", [NAME, Recipe.encoder])
@pytest.mark.parametrize("is_listed", [True, False])
def test_an_interrupted_download_goes_on_next_time(hub, name, is_listed, tmp_path):
    hub.refusals["model.safetensors"] = (400, {})
    with pytest.raises(TenshotError, match="could not be downloaded"):
        fetch_encoder(name)
    if not is_listed:  # as other programs leave the cache
        shutil.rmtree(next(tmp_path.glob("cache/*/trees")))
        hub.refusals["/api/"] = (400, {})
        with pytest.raises(TenshotError, match="could not be downloaded"):
            fetch_encoder(name)
    hub.refusals.clear()
    folder = fetch_encoder(name)
    assert (folder / "model.safetensors").read_text() == "model.safetensors"
    hub.paths.clear()
    assert (fetch_encoder(name), hub.paths) == (folder, [])


def test_a_models_modules_come_with_it_and_other_formats_do_not(hub):
    folder = fetch_encoder(NAME)
    assert [name for name in FILES if not (folder / name).exists()] == ["x.bin"]


def test_every_preset_is_pinned(hub):
    assert REVISIONS.keys() == {*MULTILINGUAL, *MULTILINGUAL.values()}
    assert fetch_encoder(Recipe.encoder).name == REVISIONS[Recipe.encoder]
    assert all(REVISIONS[Recipe.encoder] in path for path in hub.paths)


@pytest.mark.parametrize(
    ("part", "status", "code", "message"),
    [
        ("/resolve/", 401, "GatedRepo", "is a gated model"),
        ("/api/", 401, "RepoNotFound", "neither a folder nor a public model"),
        ("/api/", 429, "", "limiting downloads"),
    ],
)
def test_a_refusal_by_the_hub_is_named(hub, part, status, code, message):
    hub.refusals[part] = (status, {"X-Error-Code": code})
    with pytest.raises(TenshotError, match=message):
        fetch_encoder(NAME)
