"""The demo page in headless Chromium, against a real server.

Every model is scripted, so no test depends on a real one's opinions.
"""

import asyncio
import json
import re
import shutil
import signal
import subprocess
from contextlib import closing, contextmanager, suppress
from threading import Thread

import pytest
from selenium.webdriver import Keys
from tests.browser import CHROMIUM, DRIVER, Page, start_chromium
from tests.runtime.bundles import write_punctuator, write_tagger
from tests.scripted import write_scripted_punctuator, write_scripted_store
from tests.servers import environment, eventually, running_server

from judou.runtime.store import find_bundles

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="chromium and chromedriver are not on PATH"
)

KEY = "made-up (鎖)"
PREFIX = "/speech/judou"
SHORTEN_DELAY = """
    const [original, from, to] = [setTimeout, ...arguments];
    setTimeout = (action, delay, ...rest) => original(action, delay === from ? to : delay, ...rest);
"""


IN_VIEW = """
    const { top, bottom } = document.querySelector(arguments[0]).getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight + 1 && bottom > top;
"""
CAPTIONS_END_IS_IN_VIEW = """
    const line = [...speech.children].flatMap((part) => [...part.getClientRects()]).at(-1);
    const bottom = Math.min(innerHeight, speech.getBoundingClientRect().bottom);
    return line.top >= 0 && line.bottom <= bottom;
"""
DROP = """
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([arguments[1]], arguments[0]));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
"""


@pytest.fixture(scope="module")
def browser():
    with start_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Both punctuators are scripted, and only the large one can drop fillers."""
    store = write_scripted_store(tmp_path_factory.mktemp("store"))
    scores = {"validation": {"f1": 99}, "chat": {"f1": 53.4}, "talks": {"f1": 77.6}}
    write_scripted_punctuator(store / "punctuation/2", heads=("marks", "cases"), scores=scores)
    env = {"JUDOU_MAX_CHARACTERS": 5000, "JUDOU_MAX_BODY_BYTES": 200_000}
    with running_server(
        "--model-store", store, env=env | {"JUDOU_MAX_FILE_BYTES": 9000}
    ) as started:
        yield started


@pytest.fixture
def page(browser, server):
    browser.get_log("browser")  # which empties it
    return Page(browser, server.url)


@pytest.fixture(scope="module")
def private_url(tmp_path_factory):
    """With a key, a path prefix, a second domain, and a punctuator that has no optional head."""
    store = tmp_path_factory.mktemp("store")
    write_punctuator(store / "punctuation" / "99")
    shutil.copytree(write_tagger(store / "navigation" / "99"), store / "taxi" / "1")
    with (
        running_server("--model-store", store, env={"JUDOU_API_KEY": KEY}) as server,
        prefixing_proxy(server.port) as port,
    ):
        yield f"http://127.0.0.1:{port}{PREFIX}/"


@pytest.fixture
def private_page(browser, private_url):
    page = Page(browser, private_url)
    page.enter(KEY, "[name=key]")
    return page


@contextmanager
def prefixing_proxy(port):
    """Takes `PREFIX` off each request's path, and spoils a path that lacks it."""

    async def pipe(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                if data.startswith((b"GET /", b"POST /")):
                    method, path, rest = data.split(b" ", 2)
                    known = path.startswith(PREFIX.encode())
                    data = b" ".join([method, path[len(PREFIX) :] if known else b"/lost", rest])
                writer.write(data)
        writer.close()

    async def forward(reader, writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", port)
        with closing(writer), closing(server_writer), suppress(asyncio.CancelledError):
            await asyncio.gather(pipe(reader, server_writer), pipe(server_reader, writer))

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        proxy, stop = runner.run(asyncio.start_server(forward, "127.0.0.1")), asyncio.Event()
        thread = Thread(target=runner.run, args=[stop.wait()])
        thread.start()
        try:
            yield proxy.sockets[0].getsockname()[1]
        finally:
            runner.get_loop().call_soon_threadsafe(stop.set)
            thread.join()
            proxy.close()


def response(page):
    return json.loads(page.text("#response"))


def run_shell(page, folder, **variables):
    command, env = page.text("#curl").encode(), environment(variables)
    return subprocess.run(["sh"], input=command, capture_output=True, cwd=folder, env=env).stdout


def run_curl(page, folder, **variables):
    return json.loads(run_shell(page, folder, **variables))


@pytest.mark.parametrize("task", ["punctuate", "understand"])
def test_every_example_shows_its_result_and_nothing_fails_to_load(page, task):
    page.pick(task)
    results = set()
    for name in page.texts("#examples > *"):
        page.try_example(name)
        result = response(page)
        results.add(result["text"])
        assert page.text("#speech") == result["text"]
        assert page.texts("#speech ins") == [mark["mark"] for mark in result["marks"]]
        assert page.texts("#speech .edit") == [edit["text"] for edit in result["edits"]]
        requests = result.get("intents") or filter(None, [result.get("intent")])
        assert page.texts("#intent code") == [request["name"] for request in requests]
        triples = result.get("semantics", [])
        assert page.texts("td:nth-child(3) span") == [triple["value"] for triple in triples]
    assert len(results) >= 3
    assert page.browser.get_log("browser") == []


def test_every_navigation_slot_and_intent_has_a_gloss(page):
    glossed = page.browser.execute_script("""
        return import("./static/glosses.js").then((m) => [...m.SLOTS.keys(), ...m.INTENTS.keys()])
    """)
    manifest = find_bundles(None, {})["navigation"].manifest
    names = {
        label.rpartition("-")[2] for label in manifest.labels + manifest.heads["intent"].labels
    }
    assert names - set(glossed) == {"O"}


def test_slots_fall_on_code_points_and_are_glossed(private_page):
    private_page.enter("🙂𨋢取消二十个机场啦")
    private_page.pick("understand")
    assert private_page.text("#speech") == "🙂𨋢取消20个机场啦。"
    assert private_page.texts("#speech mark") == ["取消", "机场"]
    assert private_page.texts("td:nth-child(2) .note") == ["operation", "destination"]
    assert private_page.texts("td code") == ["cancel"]


def test_a_switch_changes_the_result_and_one_that_no_model_has_is_disabled(private_page):
    private_page.enter("百分之二十啦")
    assert private_page.text("#speech") == "20%啦。"
    private_page.click("[value=digits]")
    assert private_page.text("#speech") == "百分之二十啦。"
    assert private_page.texts(".switches label:has(:enabled)") == [
        " Digits",
        " Misheard terms",
        " Redo marks",
    ]
    assert not private_page.one("[name=punctuator]").is_displayed()


def test_terms_fillers_and_the_model_can_be_chosen(page):
    page.enter("嗯喂饭用grpc")
    page.enter("喂饭，gRPC", "[name=terms]")
    page.click("[name=fluent]")
    assert page.text("#speech") == "喂饭用gRPC。"
    assert page.text("#models") == "punctuation-large@1"
    page.choose("punctuator", "punctuation")
    assert page.text("#speech") == "嗯喂饭用gRPC。"
    assert not page.one("[name=fluent]").is_enabled()


def test_a_transcript_can_be_cleaned(page):
    page.enter("寧得時代開會嗎。")
    page.enter("宁德时代", "[name=terms]")
    page.choose("script", "Simplified")
    page.click("[name=redo_marks]")
    assert page.text("#speech") == "宁德时代开会吗？"


def test_each_request_of_a_turn_is_shown_with_its_words(page):
    requests = [
        {"name": "affirm", "action": "inform", "confidence": 0.9, "start": 0, "end": 2},
        {"name": "pay", "action": "deny", "confidence": 0.8, "start": 2, "end": 5},
    ]
    show = 'return import("./static/result.js").then((m) => m.showResult(...arguments))'
    page.browser.execute_script(
        show, "𨋢对别付款", {"marks": [], "models": {}, "intents": requests}
    )
    assert page.texts("#intent p") == [
        "Intent affirm 𨋢对 · yes · 90% sure",
        "Intent pay 别付款 · refused · 80% sure",
    ]


def test_live_captions_show_whether_the_speaker_has_finished(page):
    page.enter("喂")
    page.pick("live")
    page.click("#submit")
    eventually(lambda: page.text("#turn-end") == "Chance that the speaker has finished: 100%")


def test_the_page_follows_the_browsers_language(browser, server):
    agent = {"userAgent": browser.execute_script("return navigator.userAgent")}
    browser.execute_cdp_cmd("Emulation.setUserAgentOverride", agent | {"acceptLanguage": "zh-HK"})
    try:
        page = Page(browser, server.url)
        page.enter("Submit")
        assert page.text("#speech") == "Submit."
        assert (page.text("#submit"), page.text("#remark")) == ("提交", "红色标点是新加的。")
        labels = page.texts(
            "label:not(#punctuators, #domains), button, summary, th, h2, header > *"
        )
        english = set(re.findall(r"[A-Za-z][a-z]{2,}", " ".join(labels)))
        assert english == {"judou", "Big", "Web", "Socket"}
    finally:
        browser.execute_cdp_cmd("Emulation.setUserAgentOverride", {"userAgent": ""})


def test_the_examples_say_how_accurate_the_model_in_service_is(page):
    assert page.text("#accuracy").endswith("is 53 to 78 for punctuation@2.")


def test_captions_follow_typing_and_deleting_with_a_key_and_a_prefix(private_page):
    page, rest = private_page, "好" * 30
    page.enter("🙂喂")
    page.pick("live")
    assert "喂" in page.text(".tentative")
    page.one("#text").send_keys(Keys.END)
    page.add(f"走啦{rest}")
    assert page.text(".committed").startswith("🙂喂，走啦。")
    assert page.text(".tentative")
    assert f'→ {{"text":"走啦{rest}"}}' in page.text("#messages")
    page.press(Keys.BACKSPACE)
    assert page.text("#speech") == f"🙂喂，走啦。{rest[1:]}"
    page.click("#submit")
    assert (page.text(".committed"), page.text(".tentative")) == (f"🙂喂，走啦。{rest[1:]}。", "")


def example_is_spoken_whole(page, speech) -> bool:
    eventually(lambda: '"final":true' in page.text("#messages"))
    page.wait()
    assert page.text(".committed").startswith(speech[0]) and not page.text(".tentative")
    return page.value("#text") == speech


def test_a_live_example_speaks_to_the_end_whatever_option_changes(page):
    speech = page.value("#text")
    page.browser.execute_script(SHORTEN_DELAY, 250, 0)
    page.browser.execute_script("""
        request.task[2].click();
        request.restore[0].click();
    """)
    assert example_is_spoken_whole(page, speech)
    assert "百分之" in page.text(".committed")
    page.click("[value=digits]")
    assert "%" in page.text(".committed") and not page.text(".tentative")


def test_a_live_example_waits_for_the_key_and_goes_on(browser, private_url):
    page = Page(browser, private_url)
    speech = page.value("#text")
    page.pick("live")
    assert "needs a key" in page.text("#problem")
    page.enter(KEY, "[name=key]")
    page.one("[name=key]").send_keys(Keys.ENTER)
    browser.execute_script(SHORTEN_DELAY, 250, 0)
    assert example_is_spoken_whole(page, speech)


@pytest.mark.parametrize("task", ["punctuate", "understand", "live", "file"])
def test_a_key_with_a_space_after_it_works(browser, private_url, task):
    page = Page(browser, private_url)
    page.enter("走啦")
    page.enter(f"{KEY} ", "[name=key]")
    page.pick(task)
    assert page.text("#problem") == "" and page.text("#speech") + page.text("#preview")


@pytest.mark.parametrize("task", ["punctuate", "live"])
@pytest.mark.parametrize("characters", [6000, 70_000])
def test_a_paste_that_is_too_large_says_so(page, task, characters):
    page.enter("好")
    page.pick(task)
    page.browser.execute_script("text.value = '好'.repeat(arguments[0])", characters)
    page.click("#submit")
    eventually(lambda: page.text("#problem").startswith("That is too large"))


def test_back_from_the_api_reference_keeps_the_text_and_options(page):
    page.browser.execute_script("addEventListener('unload', () => {})")  # So it is loaded anew.
    page.enter("去机场百分之二十")
    page.pick("understand")
    page.click("[value=digits]")
    page.one("header a").click()
    eventually(lambda: page.browser.title == "judou API")
    page.browser.back()
    eventually(lambda: page.text("#speech") == "去机场百分之二十。")
    assert page.texts("#speech mark") == ["机场"]


def test_a_dropped_file_is_shown_and_downloaded_as_subtitles(page, tmp_path):
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    name = "<b>it's $(touch a).json"
    content = json.dumps({"segments": [{"text": "喂你好吗", "start": 1, "end": 3}]})
    page.browser.execute_script(DROP, name, content)
    page.wait()
    subtitles = page.text("#preview")
    assert "00:00:01,000 --> 00:00:03,000\n喂，你好吗？" in subtitles
    assert page.text("#file-name") == name and page.texts("main b") == []

    page.click("#download")
    (saved,) = eventually(lambda: list(tmp_path.glob("*.punctuated.srt")))
    eventually(lambda: saved.read_text("utf-8") == subtitles)
    (tmp_path / name).write_text(content)
    assert run_shell(page, tmp_path).decode() == subtitles
    assert not (tmp_path / "a").exists()


def test_the_example_file_and_a_chosen_one_are_converted(page, tmp_path):
    page.pick("file")
    page.choose("to", "WebVTT")
    assert page.text("#preview").startswith("WEBVTT")
    assert page.text("#download").endswith("call.punctuated.vtt")

    (notes := tmp_path / "notes.txt").write_text("喂走啦\n", "gb18030")
    page.one("[name=file]").send_keys(str(notes))
    eventually(lambda: "encoding" in page.text("#problem"))
    assert not page.one("#download").is_displayed()
    page.choose("encoding", "GB")
    assert page.text("#preview") == "喂，走啦。\n"

    page.browser.execute_script(DROP, "long.srt", "x" * 9001)
    page.wait()
    assert page.text("#problem").startswith("That is too large")


def test_the_example_files_command_runs_as_copied(page, tmp_path):
    page.pick("file")
    assert run_shell(page, tmp_path).decode() == page.text("#preview") != ""


def test_a_file_does_not_inherit_the_settings_of_the_last(page):
    page.browser.execute_script(DROP, "a.txt", "ok")
    page.wait()
    page.choose("encoding", "Big5")
    page.try_example(page.texts("#examples > *")[0])
    assert (page.value("[name=to]"), page.value("[name=encoding]")) == ("srt", "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp3", b"ID3", "not a transcript"),
        ("a.srt", "喂走啦".encode("gb18030"), "another encoding"),
        ("a.txt", b"", "is empty"),
        ("a.json", b'{"segments": []}', "no speech"),
        ("a.json", b'{"prediction": "ok"}', "'prediction'"),
    ],
)
def test_a_file_that_cannot_be_used_is_explained_without_flags(
    page, tmp_path, name, content, cause
):
    (tmp_path / name).write_bytes(content)
    page.pick("file")
    page.one("[name=file]").send_keys(str(tmp_path / name))
    problem = eventually(lambda: page.text("#problem"))
    assert cause in problem and "--" not in problem


def test_a_file_that_has_changed_must_be_chosen_again(page, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("走啦", "utf-8")
    page.pick("file")
    page.one("[name=file]").send_keys(str(notes))
    eventually(lambda: page.text("#preview") == "走啦。\n")
    notes.unlink()
    page.click("#submit")
    assert "choose it again" in page.text("#problem")


def test_back_from_the_api_reference_keeps_the_model_and_the_file(page):
    page.browser.execute_script("addEventListener('unload', () => {})")  # So it is loaded anew.
    page.browser.execute_script(DROP, "mine.txt", "走啦")
    page.wait()
    page.choose("punctuator", "punctuation-large")
    page.one("header a").click()
    eventually(lambda: page.browser.title == "judou API")
    page.browser.back()
    eventually(lambda: page.text("#preview") == "走啦。\n")
    assert (page.text("#file-name"), page.value("[name=punctuator]")) == (
        "mine.txt",
        "punctuation-large",
    )


def test_after_a_failure_the_button_goes_on_with_live_speech(browser, private_url):
    page = Page(browser, private_url)
    page.enter("你好")
    page.pick("live")
    assert page.text("#submit") == "Try again"
    browser.execute_script("request.key.value = arguments[0]", KEY)
    page.click("#submit")
    assert (page.text(".tentative"), page.text("#submit")) == ("你好", "End speech")


def test_typed_markup_and_shell_syntax_stay_text(page, tmp_path):
    page.enter(text := "去<img src=x><b>it's</b>&amp; '$(touch a)' `touch b` \"$HOME\" \\n !!\n@好")
    page.pick("understand")
    assert page.text("#speech") == response(page)["text"]
    assert page.texts("main img, main b") == []
    assert run_curl(page, tmp_path) == response(page)
    page.enter(f"{text}\nEND\n" * 40)  # long enough for a here-document
    assert run_curl(page, tmp_path) == response(page)
    assert list(tmp_path.iterdir()) == []
    page.pick("live")
    assert "<img src=x>" in page.text("#speech").lower()  # capitals are restored
    assert page.texts("main img, main b") == []


def test_a_very_long_text_is_refused_and_its_command_still_runs(page, tmp_path):
    page.browser.execute_script("text.value = '好'.repeat(50000)")  # past Linux's longest argument
    page.click("#submit")
    assert "5000" in page.text("#problem").replace(",", "")
    assert page.text("#speech") == ""
    assert run_curl(page, tmp_path) == response(page)
    page.enter("好")
    assert page.text("#problem") == ""


def test_blank_text_gets_a_prompt(page):
    page.enter(" \n")
    page.click("#submit")
    assert page.text("#remark").startswith("Type something")
    assert page.text("#speech") == ""
    assert not page.one("#command").is_displayed()


@pytest.mark.parametrize("task", ["punctuate", "live"])
def test_a_server_that_hangs_shows_waiting_and_then_an_error(page, server, task):
    page.enter("你好")
    page.pick(task)
    page.browser.execute_script(SHORTEN_DELAY, 25_000, 300)
    server.process.send_signal(signal.SIGSTOP)
    try:
        waiting = page.browser.execute_script("submit.click(); return waiting.textContent")
        page.wait()
    finally:
        server.process.send_signal(signal.SIGCONT)
    assert waiting.startswith("Waiting")
    assert "did not answer" in page.text("#problem")
    assert page.text("#speech") == page.text("#waiting") == ""


@pytest.mark.parametrize("task", ["punctuate", "live"])
def test_a_server_that_is_gone_shows_an_error(browser, server, task):
    with prefixing_proxy(server.port) as port:
        page = Page(browser, f"http://127.0.0.1:{port}{PREFIX}/")
    page.enter("你好")
    page.pick(task)
    assert "did not answer" in page.text("#problem")
    assert page.text("#speech") == ""


def test_a_key_is_asked_for_and_never_shown_and_domains_are_offered(browser, private_url, tmp_path):
    page = Page(browser, private_url)
    assert "needs a key. Enter it in the API key box" in page.text("#problem")
    page.enter("wrong", "[name=key]")
    assert "refused that key" in page.text("#problem")
    page.enter(KEY, "[name=key]")
    page.pick("understand")
    page.choose("domain", "taxi")
    assert "taxi@1" in page.text("#models")
    assert "made-up" not in page.text("body")
    assert run_curl(page, tmp_path, API_KEY=KEY) == response(page)


def test_the_keyboard_alone_picks_a_task_types_and_copies(page):
    page.press(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT)
    page.press(*[Keys.TAB] * (len(page.texts("#examples > *")) + 1), Keys.END, "ok")
    command = page.text("#curl")
    assert "/understand'" in command and 'ok"' in command
    page.one("#copy").send_keys(Keys.ENTER)
    assert eventually(lambda: page.text("#copied")) == "Copied"
    page.one("#text").clear()
    page.one("#text").send_keys(Keys.CONTROL, "v")
    assert page.one("#text").get_property("value") == command


def test_a_phone_scrolls_to_the_result_and_never_sideways(browser, server):
    page = Page(browser, server.url, width=320, height=480)
    on_screen = "return speech.getBoundingClientRect().bottom <= innerHeight"
    page.pick("understand")
    assert not browser.execute_script(on_screen)
    page.try_example("Refusal")
    eventually(lambda: browser.execute_script(on_screen), seconds=5)
    page.enter("导航去人民广场\n" + "x" * 200)
    assert page.one("html").get_property("scrollWidth") == 320


def test_on_a_phone_captions_stay_in_view_as_they_grow(browser, server):
    page = Page(browser, server.url, width=320, height=480)
    browser.execute_script(SHORTEN_DELAY, 250, 0)
    browser.execute_script(f"""
        window.seen = [];
        const look = () => {{ {CAPTIONS_END_IS_IN_VIEW} }};
        new MutationObserver(() => seen.push(look())).observe(speech, {{ childList: true }});
    """)
    page.pick("live")
    eventually(lambda: '"final":true' in page.text("#messages"))
    page.wait()
    seen = browser.execute_script("return seen")
    assert len(seen) > 20 and all(seen)
    assert page.one("html").get_property("scrollWidth") == 320


@pytest.mark.parametrize("task", [None, "live"])
def test_on_a_phone_the_request_for_a_key_is_in_view(browser, private_url, task):
    page = Page(browser, private_url, width=320, height=480)
    if task:
        page.pick(task)
    assert [browser.execute_script(IN_VIEW, each) for each in ("#key", "#problem")] == [True] * 2


def test_the_api_reference_loads_behind_a_prefix(private_page):
    private_page.one("header a").click()
    assert "/punctuate" in "".join(eventually(lambda: private_page.texts(".opblock-summary-path")))
