"""One table, written as Markdown, CSV or LaTeX. `card.html` writes it as HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from normalizers.formats import write_table

Cell = str | int | float | None

_MARKDOWN_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= |$)")
_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # Braces keep these from being read as an option of the line break before them, or as a ligature.
        **{character: f"{{{character}}}" for character in "[]*-`"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "κ": r"$\kappa$",
        "α": r"$\alpha$",
    }
)


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+", " ", text).strip()


def markdown_text(text: str) -> str:
    return _MARKDOWN_MARKUP.sub(r"\\\g<0>", one_line(text))


def latex_text(text: str) -> str:
    return one_line(text).translate(_LATEX)


@dataclass(frozen=True)
class Table:
    # Its files' name.
    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    decimals: int = 3

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[at], int | float) for row in self.rows) for at in range(len(self.columns))]

    @property
    def aligned(self) -> list[list[tuple[str, bool]]]:
        """The header and the rows as they are shown, each cell with whether it stands to the right."""
        numeric = self.numeric
        return [list(zip(row, numeric, strict=True)) for row in self._shown()]

    def as_markdown(self) -> str:
        header, *rows = ([markdown_text(cell) for cell in row] for row in self._shown())
        rule = ["--:" if numeric else "---" for numeric in self.numeric]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))

    def as_csv(self) -> bytes:
        rows = ([round(c, self.decimals) if isinstance(c, float) else c for c in row] for row in self.rows)
        return write_table(self.columns, rows)

    def as_latex(self) -> str:
        header, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in self._shown())
        alignment = "".join("r" if numeric else "l" for numeric in self.numeric)
        return "\n".join(
            [
                *(r"\begin{table}", r"\centering", rf"\caption{{{latex_text(self.title)}}}"),
                *(rf"\label{{tab:{self.key}}}", rf"\begin{{tabular}}{{{alignment}}}"),
                *(r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"),
                *(rf"\par{{\footnotesize {latex_text(note)}\par}}" for note in self.notes),
                *(r"\end{table}", ""),
            ]
        )

    def _shown(self) -> list[Sequence[str]]:
        return [self.columns, *([self._text(cell) for cell in row] for row in self.rows)]

    def _text(self, cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.{self.decimals}f}"
        return "—" if cell is None else str(cell)
