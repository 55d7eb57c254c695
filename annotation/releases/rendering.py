"""The card as Markdown and as a page."""

from pathlib import Path

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotation.releases.card import Card
from annotation.releases.tables import Table, markdown_text

STYLESHEET = Path(__file__).parent / "static" / "releases" / "card.css"


def card_body(card: Card) -> str:
    return render_to_string("releases/card.html", {"card": card})


def card_page(card: Card, body: str) -> str:
    """A file that needs nothing beside it."""
    context = {"card": card, "body": body, "stylesheet": STYLESHEET.read_text(encoding="utf-8")}
    return render_to_string("releases/standalone.html", context)


def card_markdown(card: Card) -> str:
    blocks = [f"# {markdown_text(card.title)}"]
    for section in card.sections:
        blocks.append(f"## {markdown_text(section.title)}")
        blocks += map(markdown_text, section.paragraphs)
        if section.facts:
            blocks.append(_list([f"{term}: {value}" for term, value in section.facts]))
        for table in section.tables:
            blocks += _table(table)
        for rule in section.rules:
            blocks += [f"### {markdown_text(rule.title)}", _quoted(rule.markdown), _list(rule.lines)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(table: Table) -> list[str]:
    body = table.as_markdown() if table.rows else _("Nothing to list.")
    return [f"### {markdown_text(table.title)}", body, *map(markdown_text, table.notes)]


def _list(items: list[str]) -> str:
    return "\n".join(f"- {markdown_text(item)}" for item in items)


def _quoted(markdown: str) -> str:
    """A rule keeps its emphasis and lists, but brings no HTML, image or link, and ends with the quote."""
    inert = markdown.replace("<", "&lt;").replace("[", "&#91;")
    return "\n".join(f"> {line}".rstrip() for line in inert.splitlines())
