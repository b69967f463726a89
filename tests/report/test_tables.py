import pandas as pd

from evofuzzy.report.tables import ResultTable

NAME = "=1+1 <img src=x onerror=alert(1)> $\\bad$ 50% a_b|c"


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
