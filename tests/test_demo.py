"""The demo page in headless Chromium, against a real server."""

import json
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from tests.servers import environment, eventually, running_server

from judou.runtime.store import find_bundles

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = "--headless --disable-gpu --disable-background-networking --disable-component-update"

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="chromium and chromedriver are not on PATH"
)


class Page:
    def __init__(self, browser, url):
        self.browser = browser
        browser.get(url)
        self.wait()

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.one(selector).get_property("textContent")

    def notes(self, selector):
        return [(each.text, each.get_attribute("data-note")) for each in self.all(selector)]

    def wait(self):
        eventually(lambda: self.one("#result").get_attribute("aria-busy") == "false")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        self.wait()

    def enter(self, text, selector="#text"):
        """ChromeDriver cannot type an emoji, but it can paste one."""
        self.browser.execute_script("arguments[0].select()", self.one(selector))
        self.one(selector).send_keys(Keys.DELETE)
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})
        self.wait()

    def run_curl(self, folder, **variables):
        command, env = self.text("#curl"), environment(variables)
        run = subprocess.run(["sh", "-c", command], capture_output=True, cwd=folder, env=env)
        return json.loads(run.stdout)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def server():
    with running_server(env={"JUDOU_MAX_CHARACTERS": 500}) as started:
        yield started


@pytest.fixture
def page(browser, server):
    browser.get_log("browser")  # which empties it
    return Page(browser, server.url)


def percent(confidence):
    return f"{int(confidence * 100 + 0.5)}%"


def test_every_example_shows_its_result_and_nothing_fails_to_load(page, pipeline):
    for example in page.all(".examples button"):
        example.click()
        page.wait()
        task = getattr(pipeline, example.get_attribute("data-route"))
        assert page.text("#speech") == task(example.get_attribute("data-text")).text
    assert page.browser.get_log("browser") == []


def test_marks_and_slots_fall_on_code_points_with_their_confidences(page, pipeline):
    page.enter(text := "🙂𨋢取消导航带我去火车站")
    result = pipeline.understand(text)
    assert result.semantics
    assert page.text("#speech") == result.text
    assert page.notes("#speech ins") == [(m.mark, percent(m.confidence)) for m in result.marks]
    assert page.notes("#speech mark") == [
        (triple.raw, f"{triple.slot} {percent(triple.confidence)}") for triple in result.semantics
    ]
    assert [cell.text for cell in page.all("td:nth-child(3)")] == [
        triple.value for triple in result.semantics
    ]


def test_typed_markup_and_shell_syntax_stay_text(page, pipeline, tmp_path):
    page.enter(text := "去<img src=x><b>it's</b>&amp; '$(touch a)' `touch b` \"$HOME\" \\n !!\n@好")
    assert page.text("#speech") == pipeline.understand(text).text
    assert page.all("main img, main b") == []
    assert page.run_curl(tmp_path) == json.loads(page.text("#response"))
    assert list(tmp_path.iterdir()) == []


def test_unfinished_speech_sets_its_unsettled_end_apart(page, pipeline):
    page.one("label:has([value=punctuate])").click()
    page.one("[name=partial]").click()
    page.enter(text := "今日天氣好好我哋一齊去沙灘游水啦如果聽日落雨我哋就")
    result = pipeline.punctuate(text, final=False)
    assert page.text("#speech") == result.text
    assert (
        page.text(".unsettled").translate(str.maketrans("", "", "，。？"))
        == (text[result.settled :])
    )


def test_the_keyboard_alone_picks_a_task_types_and_copies(page):
    page.press(Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT)
    page.press(Keys.TAB, Keys.TAB, Keys.END, "ok")
    command = page.text("#curl")
    assert "/punctuate'" in command and 'ok"}' in command
    page.press(*[Keys.TAB] * (len(page.all(".examples button")) + 1), Keys.ENTER)
    assert eventually(lambda: page.text("#copied")) == "Copied"
    page.one("#text").clear()
    page.one("#text").send_keys(Keys.CONTROL, "v")
    assert page.one("#text").get_property("value") == command


def test_a_phone_needs_no_sideways_scrolling(page):
    phone = {"width": 320, "height": 640, "deviceScaleFactor": 2, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        page.enter("导航去人民广场\n" + "x" * 200)
        assert page.one("html").get_property("scrollWidth") == 320
    finally:
        page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_refusal_replaces_the_result_and_names_its_cause(page):
    page.enter("好" * 501)
    assert "500" in page.text("#problem")
    assert page.text("#speech") == ""
    page.enter("好")
    assert page.text("#problem") == ""


def test_a_key_is_asked_for_and_never_shown_and_domains_are_offered(browser, tmp_path):
    shutil.copytree(find_bundles(None, {})["navigation"].folder, tmp_path / "taxi" / "1")
    with running_server("--model-store", tmp_path, env={"JUDOU_API_KEY": "made-up-鎖"}) as server:
        page = Page(browser, server.url)
        assert "API key" in page.text("#problem")
        page.enter("made-up-鎖", "[name=key]")
        page.one("select").send_keys("t")
        eventually(lambda: "taxi@1" in page.text("#models"))
        assert "made-up" not in page.text("body")
        reply = page.run_curl(tmp_path, JUDOU_API_KEY="made-up-鎖")
        assert reply["models"]["understanding"] == "taxi@1"
    page.enter("好")
    assert "did not answer" in page.text("#problem")
