import hashlib
import io
import tarfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from judou_export.corpora.punctuated import read_documents
from judou_export.corpora.registry import REGISTRY, CorpusError
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.recipe_draft import BUILT_IN_RECIPES, RecipeDraft, load_recipe

SUBTITLES = """1
00:00:01,000 --> 00:00:02,000
佢哋唔喺度啦

2
00:00:02,000 --> 00:00:03,000
你搵邊個呀？

3
00:00:05,000 --> 00:00:06,000
[關門聲]
""".encode()


def corpus(layout, content):
    files = {"file": hashlib.sha256(content).hexdigest()}
    fields = {"layout": layout, "repository": "owner/repo", "revision": "abc", "files": files}
    return REGISTRY["kdconv"].model_copy(update=fields)


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A store that downloads from `tmp_path`."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/{{revision}}"
        yield CorpusStore(file_url=url + "-{path}", archive_url=url + ".tar.gz")
        server.shutdown()


def test_a_corpus_is_downloaded_once(upstream, tmp_path):
    (tmp_path / "abc-file").write_text("早晨。", "utf-8")
    wanted = corpus("lines", "早晨。".encode())
    assert read_documents(wanted, upstream) == ["早晨。"]
    (tmp_path / "abc-file").unlink()
    assert read_documents(wanted, upstream) == ["早晨。"]


def test_subtitles_come_from_the_repositorys_archive(upstream, tmp_path):
    with tarfile.open(tmp_path / "abc.tar.gz", "w:gz") as archive:
        for path in ("Movies/one.srt", "Miscellaneous/two.srt"):
            member = tarfile.TarInfo(f"repo-abc/Subtitles/{path}")
            member.size = len(SUBTITLES)
            archive.addfile(member, io.BytesIO(SUBTITLES))
    members = {"members": REGISTRY["cantocaptions"].members}
    wanted = corpus("subtitles", SUBTITLES).model_copy(update=members)
    assert read_documents(wanted, upstream) == ["佢哋唔喺度啦；你搵邊個呀？。\n"]


@pytest.mark.parametrize(
    ("layout", "content", "documents"),
    [
        ("tagged-words", "今天/t  用/v  1/2/m  杯/q  水/n  。/w\n", ["今天用1/2杯水。"]),
        ("reviews", "房间很大。早餐一般。\n房间很大。早餐一般。\r\n", ["房间很大。早餐一般。"]),
        ("markdown", "### 主席：\n早安（笑）。\n**Guest:** Hi, all.\n", ["早安。\n Hi, all."]),
        ("live-stream", "主播：感谢礼物。你好吗？\n", ["你好吗？\n"]),
        ("meetings", '{"context": [["好的。", "开始吧。"], ["行。"]]}', ["好的。开始吧。\n行。"]),
        ("restaurant-reviews", "smile\t好味 正。抵食 夠大。再嚟。", ["正。抵食；夠大。再嚟。"]),
        ("reviews", "房间很大，早餐一般。\n很好。。。真的。\n不错。下次 再来。\n", []),
    ],
)
def test_prose_is_read_as_plain_punctuated_text(layout, content, documents, tmp_path):
    (tmp_path / "owner/repo").mkdir(parents=True)
    (tmp_path / "owner/repo/file").write_bytes(content.encode())
    assert read_documents(corpus(layout, content.encode()), CorpusStore(tmp_path)) == documents


def test_a_changed_file_is_refused(tmp_path):
    (tmp_path / "owner/repo").mkdir(parents=True)
    (tmp_path / "owner/repo/file").write_bytes(b"changed")
    with pytest.raises(CorpusError, match="file does not match the checksum"):
        CorpusStore(tmp_path).read(corpus("lines", b"original"))


@pytest.mark.parametrize("name", [name for name in REGISTRY if REGISTRY[name].role == "test"])
def test_no_recipe_can_read_a_test_set(name, tmp_path):
    with pytest.raises(CorpusError, match="is a test set"):
        Sources(CorpusStore(tmp_path)).documents(name)


@pytest.mark.parametrize("name", sorted(file.stem for file in BUILT_IN_RECIPES.iterdir()))
def test_built_in_recipes_name_known_corpora(name):
    assert set(load_recipe(name).corpora) <= {*REGISTRY, "data", "wikipedia", "youtube"}


def test_open_only_drops_corpora_without_an_open_licence():
    recipe = load_recipe("punctuation")
    dropped = set(recipe.corpora) - set(
        RecipeDraft.read("punctuation").openly_licensed().build().corpora
    )
    assert "cantocaptions" in dropped
    assert dropped == {name for name in recipe.corpora if not REGISTRY[name].open}


def test_the_open_punctuator_reads_only_open_corpora():
    recipe = load_recipe("punctuation-open")
    names = [*recipe.corpora, *recipe.validation, recipe.model.characters]
    assert [name for name in names if not REGISTRY[name].open] == []
