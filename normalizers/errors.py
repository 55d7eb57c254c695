"""The one error that bad input raises, and the notes that imperfect input leaves."""

from collections.abc import Callable
from dataclasses import dataclass, field

Param = str | int


@dataclass(frozen=True)
class Note:
    """A message kept as template and values, so that each reader sees it in their own language."""

    template: str
    params: dict[str, Param] = field(default_factory=dict)
    file: str = ""
    line: int | None = None

    def render(self, translate: Callable[[str], str] = str) -> str:
        place = [self.file] if self.file else []
        if self.line is not None:
            place.append(translate(translatable("line {line}")).format(line=self.line))
        message = translate(self.template).format(**self.params)
        return f"{', '.join(place)}: {message}" if place else message


def translatable(template: str) -> str:
    """Mark a template for the message catalogue. `Note` and `InputError` mark their own."""
    return template


class InputError(ValueError):
    """Input that cannot be used. The template names the cause and, where there is one, the fix."""

    def __init__(self, template: str, *, file: str = "", line: int | None = None, **params: Param) -> None:
        super().__init__(template)
        self.note = Note(template, params, file, line)

    def __str__(self) -> str:
        return self.note.render()
