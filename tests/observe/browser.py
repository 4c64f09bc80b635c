import os

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from gateway.harness import wait_until
from support import program


def start_chromium(width=1280, height=900):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "no-proxy-server",
                 "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"window-size={width},{height}"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(program("chromedriver")), options=options)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, gateway, link=""):
        self.driver.get(gateway.url(listener="admin") + link)
        self.wait_for("#summary", "ready")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText)", selector)

    def wait_for(self, selector, text):
        wait_until(lambda: any(text in each for each in self.texts(selector)), f"{text!r} in {selector}")

    def paste(self, selector, text):
        self.driver.execute_script("""const [field, text] = arguments;
            field.value = text;
            field.dispatchEvent(new Event("input", {bubbles: true}));""", self.find(selector), text)

    def wait_for_all(self, selector, texts):
        wait_until(lambda: self.texts(selector) == texts, f"{texts} in {selector}")
