"""The demo page in headless Chromium, for its tests and its screenshot."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from tests.servers import eventually

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
_FLAGS = "--headless --disable-gpu --disable-background-networking --disable-component-update"


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    options.timeouts = {"script": 300_000}  # Swagger UI takes long to draw on a busy machine
    for flag in _FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(DRIVER))


class Page:
    """Each action waits for the page's answer to it."""

    def __init__(self, browser, url, *, width=900, height=1000, scale=1):
        self.browser = browser
        screen = {"width": width, "height": height, "deviceScaleFactor": scale}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen | {"mobile": True})
        browser.get(url)
        self.wait()

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.one(selector).get_property("textContent")

    def value(self, selector):
        return self.one(selector).get_property("value")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def wait(self):
        eventually(lambda: self.one("#result").get_attribute("aria-busy") == "false")

    def click(self, selector):
        self.one(selector).click()
        self.wait()

    def pick(self, task):
        self.click(f"label:has([value={task}])")

    def choose(self, name, start_of_option):
        self.one(f"[name={name}]").send_keys(start_of_option)
        self.wait()

    def try_example(self, name):
        self.click(f"#examples > :nth-child({self.texts('#examples > *').index(name) + 1})")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        self.wait()

    def enter(self, text, selector="#text"):
        self.browser.execute_script("arguments[0].select()", self.one(selector))
        self.one(selector).send_keys(Keys.DELETE)
        self.add(text)

    def add(self, text):
        """ChromeDriver cannot type an emoji, but it can paste one."""
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})
        self.wait()
