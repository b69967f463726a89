"""Chromium and Firefox, driven as a reader would drive them. Nothing is downloaded."""

import base64
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
_CHROMIUM = (
    "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --disable-quic --no-first-run "
    "--disable-sync --disable-background-networking --disable-component-update"
)


@contextmanager
def started(name, browser_path, driver_path):
    """With both paths given, Selenium looks for neither."""
    if name == "chromium":
        options, service = webdriver.ChromeOptions(), webdriver.ChromeService(driver_path)
        arguments, start = _CHROMIUM.split(), webdriver.Chrome
    else:
        options, service = webdriver.FirefoxOptions(), webdriver.FirefoxService(driver_path)
        arguments, start = ["-headless"], webdriver.Firefox
    for argument in arguments:
        options.add_argument(argument)
    options.binary_location, options.enable_bidi = browser_path, True
    with start(options, service) as driver:
        yield Browser(driver)


class Browser:
    def __init__(self, driver):
        self.driver, self.errors = driver, []
        driver.script.add_javascript_error_handler(lambda error: self.errors.append(error.text))
        self.resize(1200)

    def open(self, path, fragment=""):
        self.driver.get("about:blank")
        self.driver.get(path.resolve().as_uri() + fragment)
        return self.settled()

    def settled(self):
        self.until(lambda: self.run("return document.readyState") == "complete")
        self.until(lambda: not self.all("[aria-busy]"))
        return self

    def until(self, condition):
        WebDriverWait(self.driver, 20, poll_frequency=0.02).until(lambda _: condition())

    def resize(self, width, height=900):
        """Of the page, which may be narrower than any window."""
        size = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, size)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def each(self, selector, expression):
        """`expression` is JavaScript about an `element`."""
        script = f"return [...document.querySelectorAll(arguments[0])].map(element => {expression})"
        return self.run(script, selector)

    def texts(self, selector):
        return [text.replace("\xa0", " ") for text in self.each(selector, "element.textContent")]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def rows(self, label):
        """The cells of the table that has this accessible name."""
        cells = r"[...element.cells].map(cell => cell.textContent.replace('\xa0', ' '))"
        return self.each(f'[aria-label="{label}"] tbody tr', cells)

    def pick(self, **choices):
        for name, value in choices.items():
            Select(self.one(f"#picker [name={name}]")).select_by_value(str(value))
        return self.settled()

    def picked(self):
        return dict(self.each("#picker select", "[element.name, element.value]"))

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()
        self.painted()

    def painted(self):
        """Firefox scrolls to the focus with the next frame, over any scroll made before it."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def type(self, name, text):
        """Over what a field of the form holds."""
        field = self.run("return document.forms[0].elements[arguments[0]]", name)
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(Keys.DELETE, text)
        return self

    def click_at(self, element):
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        box, actions = (
            self.run("return arguments[0].getBoundingClientRect()", element),
            ActionBuilder(self.driver, duration=0),
        )
        actions.pointer_action.move_to_location(
            box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        ).click()
        actions.perform()

    def printed(self):
        """As a PDF."""
        return base64.b64decode(self.driver.print_page())
