from markdown_it import MarkdownIt

from annotation.releases.tables import Table

ODD = ["=1+1", "a|b\nc", "<b>&amp;", "![x](y) *z* `c` ~~s~~", r"\input{x} 5% $_^#", "[1]"]
TABLE = Table("t", "T_1", ["text", "κ"], [[text, -0.12345] for text in ODD] + [["", None]])


def test_markdown_shows_each_cell_as_it_was_typed():
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(TABLE.as_markdown())
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert [cell[0].content for cell in cells[2:-2:2]] == [text.replace("\n", " ") for text in ODD]


def test_csv_runs_no_formula_and_keeps_numbers_as_numbers():
    assert TABLE.as_csv().decode("utf-8-sig").splitlines()[1] == "'=1+1,-0.123"


def test_latex_runs_no_command():
    lines = TABLE.as_latex().splitlines()
    assert r"\caption{T\_1}" in lines
    assert r"\textbackslash{}input\{x\} 5\% \$\_\textasciicircum{}\# & {-}0.123 \\" in lines
    assert r"{[}1{]} & {-}0.123 \\" in lines
