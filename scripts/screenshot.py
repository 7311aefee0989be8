"""Retake docs/images/demo.png: `make pictures`. It needs chromium and a Chinese font."""

import sys
from io import BytesIO

from PIL import Image
from tests.browser import Page, start_chromium
from tests.servers import running_server

WIDTH, SCALE = 700, 1.25  # of each task's half, in CSS pixels


def main() -> None:
    halves, height = [], 0
    with running_server(*sys.argv[1:]) as server, start_chromium() as browser:
        page = Page(browser, server.url, width=WIDTH, height=1200, scale=SCALE)
        browser.execute_script("document.getElementById('command').style.opacity = 0")
        for task in "punctuate", "understand":
            page.pick(task)
            halves.append(Image.open(BytesIO(browser.get_screenshot_as_png())))
            height = max(height, round(page.one("#command").rect["y"] * SCALE))
    picture = Image.new("RGB", (2 * halves[0].width, height))
    for index, half in enumerate(halves):
        picture.paste(half, (index * half.width, 0))
    picture.save("docs/images/demo.png", optimize=True)


if __name__ == "__main__":
    main()
