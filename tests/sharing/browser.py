"""Headless Chromium, posing as a phone."""

import contextlib
import json
import os
import re
import shutil

from selenium import webdriver

from tests.wcag import luminance, ratio

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
_QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)

# For each visible text: its classes, its colour, and its ground, or both grounds of a bar.
_INKS = """
const painted = (element) => {
  const style = getComputedStyle(element), bar = style.backgroundImage.match(/rgb\\(.*?\\)/g);
  if (bar) return bar;
  const clear = style.backgroundColor === "rgba(0, 0, 0, 0)";
  return clear ? painted(element.parentElement) : [style.backgroundColor];
};
return [...document.body.querySelectorAll("*")]
  .filter((each) => [...each.childNodes].some((child) => child.nodeValue?.trim()))
  .filter((each) => each.checkVisibility({ visibilityProperty: true }))
  .filter((each) => !each.matches("#steps :disabled"))  // which WCAG exempts
  .map((each) => [each.className || each.tagName, getComputedStyle(each).color, painted(each)]);
"""


@contextlib.contextmanager
def chromium(width=375, height=667):
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    for flag in _QUIET.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root without
    metrics = {"width": width, "height": height, "pixelRatio": 2, "mobile": width < 800}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": metrics})
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield browser


def requests(browser):
    """Every address asked for since the last call."""
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    asked = (
        e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"
    )
    return [url for url in asked if not url.startswith("data:")]


def _luminance(color):
    return luminance([int(number) for number in re.findall(r"\d+", color)])


def contrasts(browser):
    """WCAG 2's contrast ratio of each kind of text that is shown, against what lies behind it."""
    found = {}
    for kind, ink, grounds in browser.execute_script(_INKS):
        for ground in grounds:
            found[kind, ink, ground] = ratio(_luminance(ink), _luminance(ground))
    return found
