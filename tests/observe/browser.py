import os

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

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
