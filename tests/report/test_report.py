import html
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from evofuzzy.experiment.results import Results
from evofuzzy.report.tables import ResultTable
from tests.samples import table

NAME = "=1+1 <img src=x onerror=alert(1)> $\\bad$ 50% a_b|c"
COLUMN = "</script><b id=leak>speed"
BROWSER = (
    "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update --dump-dom"
)
CLICK = """<script>
document.querySelector("circle[data-model='0']").dispatchEvent(new MouseEvent("click"));
</script>"""


@pytest.fixture
def study(run):
    sources = []
    for seed in range(6):
        X, y = table(40, seed)
        X.rename(columns={"speed": COLUMN}).assign(wear=y).to_csv(f"{seed}.csv", index=False)
        sources.append(f"{{ source = '{seed}.csv', name = '{NAME if seed == 0 else seed}' }}")
    Path("plan.toml").write_text(f"data = [{', '.join(sources)}]")
    options = "--methods", "ha-paes,linear,wang-mendel", "--set", "max_evaluations=500", "--jobs", 1
    done = run("experiment", "--config", "plan.toml", *options, "--out", "out")
    assert done.status == 0, done.err
    return Path("out").resolve()


def test_the_page_works_offline_and_users_names_stay_text(study, program, tmp_path):
    page = (study / "report.html").read_text()
    assert not re.search(r"https?:|<link", page)
    assert "Friedman, 6 sets" in page
    assert (study / "figures/ranks-test-error.png").exists()
    assert pd.read_csv(study / "fronts.csv")["dataset"][0] == f"'{NAME}"
    (clicked := tmp_path / "clicked.html").write_text(page.replace("</body>", CLICK + "</body>"))
    command = [
        program("chromium"),
        *BROWSER.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        clicked.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    store = Results(study).store
    simplest = store.front(store.cells()[0])[0]
    shown = [html.unescape(item) for item in re.findall(r"<li>(.*?)</li>", dom)]
    assert shown == simplest.lines()
    assert dom.count("<polyline") == sum(len(words) for _, words in simplest.worded())
    assert html.escape(NAME) in dom
    assert not re.search("<b id|<img src=.?x", dom)


def test_names_stay_text_in_latex_and_markdown():
    numbers = pd.DataFrame({"set": [NAME], "error": [1234.5], "error_sd": [0.0123]})
    result = ResultTable("t", "T", "Caption", numbers)
    lines = [line.split(" & ") for line in result.to_latex().splitlines() if " & " in line][1:]
    assert " ".join(name for name, _ in lines) == (
        r"=1+1 \textless{}img src=x onerror=alert(1)\textgreater{} \$\textbackslash{}bad\$ 50\% "
        r"a\_b\textbar{}c"
    )
    assert lines[0][1] == r"1,234 $\pm$ 0.012 \\"
    assert (
        r"\<img src=x onerror=alert(1)\> \$\\bad\$ 50% a\_b\|c | 1,234 ± 0.012 |"
        in result.to_markdown()
    )
