"""What holds for every page: offline, safe, and legible on a phone and on paper."""

import re
import subprocess

import numpy as np
import pytest

from tests.report.made_up import COLUMNS

TEXT_COLOURS = """
const paper = (element) => getComputedStyle(element).backgroundColor;
const pairs = new Set();
for (const element of document.querySelectorAll("main *, footer")) {
  if (![...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim())) continue;
  let behind = element;
  while (paper(behind) === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
  const { color, fontSize } = getComputedStyle(element);
  pairs.add([color, paper(behind), parseFloat(fontSize)].join(";"));
}
return [...pairs].map((pair) => pair.split(";"));
"""
UNFOLD = "for (const each of document.querySelectorAll('details')) each.open = true"
OVERFLOW = "element.scrollWidth - element.clientWidth"


@pytest.fixture(params=["numbers", "classes", "study", "set", "forecast"])
def page(request):
    if request.param == "set":
        return min((request.getfixturevalue("study").folder / "report-sets").iterdir())
    return request.getfixturevalue(request.param).page


def contrast(*colours):
    """As WCAG 2 defines it."""
    channels = np.array([re.findall(r"\d+", colour)[:3] for colour in colours], float) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return lighter / darker


def test_on_a_phone(browser, page):
    browser.resize(360, 700)
    browser.open(page).run(UNFOLD)
    assert browser.each("html", OVERFLOW) == [0]
    assert max(browser.each(".scrolls:has(.rules, .stacked, .words)", OVERFLOW)) == 0
    assert max(browser.each("#picker", "element.offsetHeight"), default=0) < 700 / 4
    for ink, paper, size in browser.run(TEXT_COLOURS):
        assert (contrast(ink, paper) >= 4.5, float(size) >= 13) == (True, True), (ink, paper, size)
    assert all(browser.each("input, select", "element.labels.length"))
    assert all(browser.each("svg", "element.ariaLabel || element.ariaHidden"))
    assert not browser.all("#leak, img")
    assert not re.search(r"\b(undefined|NaN|nan|null|None|false)\b|\[object", browser.text("main"))


def test_it_needs_nothing_else(page):
    assert not re.search(r"https?:|<link|<script[^>]* src", page.read_text("utf-8"))


def test_a_name_that_runs_right_to_left_reorders_nothing(browser, numbers):
    browser.open(numbers.page, f"#model={len(numbers.front) - 1}")
    assert COLUMNS["load"] in browser.texts("#rules bdi")
    assert browser.texts("h1 bdi") == ["שחיקה"]


def test_on_paper_nothing_is_folded_or_cut(browser, numbers, study, program, tmp_path):
    def printed(page):
        (tmp_path / "page.pdf").write_bytes(browser.open(page).printed())
        command = [program("pdftotext"), "-layout", tmp_path / "page.pdf", "-"]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout

    text = printed(numbers.page)
    assert (
        f"{numbers.front.selected_index} (selected): {numbers.front.selected.n_rules} rules" in text
    )
    assert all(f"{row[-1]}" in text for row in browser.rows("Rules"))
    text = printed(study.page)
    assert len(re.findall(r"gap +seconds", text)) >= 4  # the tables' last columns
    assert not browser.all("details[open]")
