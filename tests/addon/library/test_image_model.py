"""Installing the image model. A small model stands for the published one, and a server on this machine for the hub."""

import hashlib
import shutil
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import bpy
import pytest

import likewise
from likewise.addon.library.data_folder import data_folder
from likewise.addon.library.image_model import image_model_folder, installing
from likewise.core.image_model import download, installation
from likewise.core.image_model.files import MODEL_FILES, MODEL_NAME, ModelFile, model_folder
from likewise.core.image_model.model import ImageModel
from likewise.core.steps import finish
from tools.fixtures.image_models import write_small_model

WEIGHTS = "model.safetensors"


class Hub(BaseHTTPRequestHandler):
    """Redirects to where the files are, as the real one does. The server's `fault` befalls the weights."""

    def do_GET(self):
        self.server.asked.append(self.path)
        route, _, name = self.path.rpartition("/")
        fault = self.server.fault if name == WEIGHTS else ""
        if route == f"/{MODEL_NAME}/resolve/main":
            self.send_response(302)
            self.send_header("Location", f"/files/{name}")
            self.end_headers()
        elif route != "/files" or fault == "missing":
            self.send_error(404)
        else:
            self.send_file((self.server.folder / name).read_bytes(), fault)

    def send_file(self, content, fault):
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        half = len(content) // 2
        self.wfile.write(content[:half])
        if fault == "stalled":
            self.server.over.wait()
        elif fault != "cut":
            self.wfile.write(content[half:][::-1] if fault == "garbled" else content[half:])

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_small_model(tmp_path_factory.mktemp("Modèle 模型"))


@pytest.fixture(autouse=True)
def hub(source, monkeypatch):
    contents = {file.name: (source / file.name).read_bytes() for file in MODEL_FILES}
    files = [ModelFile(name, len(content), hashlib.sha256(content).hexdigest()) for name, content in contents.items()]
    monkeypatch.setattr(installation, "MODEL_FILES", files)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.fault, server.asked, server.over = source, "", [], threading.Event()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def online():
    bpy.context.preferences.system.use_online_access = True
    yield
    bpy.context.preferences.system.use_online_access = False


def stored():
    return sorted(path.name for path in data_folder().rglob("*"))


def is_installed_whole(source):
    folder = image_model_folder()
    return stored() == sorted([folder.name, *(file.name for file in MODEL_FILES)]) and all(
        (folder / file.name).read_bytes() == (source / file.name).read_bytes() for file in MODEL_FILES
    )


def test_a_script_beside_the_bpy_wheel_downloads_a_model_that_runs(source, capsys):
    assert image_model_folder() is None and not bpy.app.online_access
    assert likewise.install_image_model() == image_model_folder()
    assert is_installed_whole(source) and not bpy.app.online_access
    assert "(813 MB, Apache 2.0 licence): 0%" in capsys.readouterr().err
    assert ImageModel(image_model_folder()).embed_texts(["bed"]).shape == (1, 768)


def test_the_operator_downloads_when_blender_is_online(source, online):
    assert bpy.ops.likewise.install_image_model("INVOKE_DEFAULT") == {"FINISHED"}
    assert is_installed_whole(source)


def test_the_operator_states_size_and_licence():
    description = bpy.ops.likewise.install_image_model.get_rna_type().description
    assert "813 MB" in description and "Apache 2.0" in description


def test_nothing_is_asked_of_the_network_while_blender_is_offline(hub):
    with pytest.raises(RuntimeError, match="Allow Online Access"):
        bpy.ops.likewise.install_image_model()
    with pytest.raises(likewise.LikewiseError, match="Allow Online Access"):
        finish(installing(None))
    assert hub.asked == [] and stored() == []


def test_progress_rises_to_the_end(online):
    shares = [progress.share for progress in installing(None)]
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("missing", "Not Found"), ("cut", "incomplete"), ("garbled", "wrong checksum"), ("stalled", "timed out")],
)
def test_a_failed_download_says_why_and_leaves_nothing(hub, source, monkeypatch, fault, message):
    hub.fault = fault
    if fault == "stalled":
        monkeypatch.setattr(download, "SILENCE_SECONDS", 1)
    with pytest.raises(likewise.LikewiseError, match=f"{WEIGHTS}.*{message}.*from a folder"):
        likewise.install_image_model()
    assert stored() == []


def test_a_server_that_does_not_answer_is_reported(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(likewise.LikewiseError, match="Check the connection"):
            likewise.install_image_model()
    assert stored() == []


def test_cancelling_a_stalled_download_ends_its_process_and_leaves_nothing(hub, online, monkeypatch):
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1])
    hub.fault, steps = "stalled", installing(None)
    assert next(progress for progress in steps if progress.share > 0.3).is_waiting
    assert image_model_folder() is None and processes[-1].poll() is None
    steps.close()
    assert stored() == [] and processes[-1].poll() is not None


def test_cancelling_a_copy_leaves_nothing(source):
    steps = installing(source)
    next(progress for progress in steps if progress.share > 0.3)
    steps.close()
    assert stored() == []


@pytest.mark.parametrize("form", ["{folder}", '"{folder}"', "{folder}/", "~/{folder.name}"])
def test_a_folder_needs_no_network(hub, source, monkeypatch, form):
    monkeypatch.setenv("HOME", str(source.parent))
    likewise.install_image_model(form.format(folder=source))
    assert is_installed_whole(source) and hub.asked == []


def test_the_operator_takes_a_folder_of_links_beside_the_blend_file(source, tmp_path):
    (tmp_path / "snapshot").mkdir()
    for file in MODEL_FILES:
        (tmp_path / "snapshot" / file.name).symlink_to(source / file.name)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    assert bpy.ops.likewise.install_image_model_from_folder(directory="//snapshot/") == {"FINISHED"}
    shutil.rmtree(tmp_path / "snapshot")
    assert is_installed_whole(source)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.unlink(), f"lacks {WEIGHTS}"),
        (lambda file: file.write_text("version https://git-lfs.github.com/spec/v1"), "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[::-1]), "is damaged"),
    ],
)
def test_a_folder_of_other_files_is_refused(hub, source, tmp_path, damage, message):
    damage(shutil.copytree(source, tmp_path / "copy") / WEIGHTS)
    with pytest.raises(likewise.LikewiseError, match=message):
        likewise.install_image_model(tmp_path / "copy")
    assert stored() == [] and hub.asked == []


@pytest.mark.parametrize("folder", ["", "  ", 3])
def test_what_is_no_folder_starts_no_download(hub, folder):
    with pytest.raises(likewise.LikewiseError, match="Give the folder"):
        likewise.install_image_model(folder)
    assert hub.asked == []


def test_a_full_drive_is_refused_before_the_download(hub, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(likewise.LikewiseError, match="Make room"):
        likewise.install_image_model()
    assert hub.asked == []


def test_a_data_folder_that_cannot_be_made_is_named(source):
    data_folder().write_text("a file")
    with pytest.raises(likewise.LikewiseError, match="user data cannot be used"):
        likewise.install_image_model(source)


def test_an_installed_model_is_downloaded_again_only_if_it_is_damaged(hub, source):
    weights = likewise.install_image_model(source) / WEIGHTS
    likewise.install_image_model()
    assert hub.asked == []
    weights.write_bytes(weights.read_bytes()[::-1])
    likewise.install_image_model()
    assert is_installed_whole(source)


def test_removing_takes_the_model_and_what_a_crash_left_but_nothing_else(source):
    folder = likewise.install_image_model(source)
    folder.with_name(f"{folder.name}.x1y2").mkdir()
    (data_folder() / "personal.sqlite").touch()
    assert bpy.ops.likewise.remove_image_model() == {"FINISHED"}
    assert stored() == ["personal.sqlite"] and image_model_folder() is None
    assert not bpy.ops.likewise.remove_image_model.poll() and not likewise.remove_image_model()


def test_removing_a_link_spares_the_copy_that_it_names(source):
    data_folder().mkdir()
    model_folder(data_folder()).symlink_to(source)
    assert likewise.remove_image_model()
    assert stored() == [] and (source / WEIGHTS).exists()
