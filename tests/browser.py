"""Debian's Chromium, driven without a window."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def open(self, path, width=1250, height=1000):
        size = dict(width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.get(path.as_uri())
        WebDriverWait(self, 60, 0.02).until(lambda _: self.all("body.ready") or self.check())

    def check(self):
        assert self.get_log("browser") == []

    def all(self, selector):
        return self.find_elements("css selector", selector)

    def one(self, selector):
        return self.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.execute_script(script, selector)

    def scrub(self, moment):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.execute_script(script, self.one("#moment"), moment)

    @property
    def moment(self):
        return int(self.one("#moment").get_property("value"))
