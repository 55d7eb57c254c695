from django.core.management.commands import makemessages

MARKERS = ("InputError", "Refusal", "Forbidden", "Note", "translatable")


class Command(makemessages.Command):
    """Also collects the templates of notes and refusals, and leaves out what only clutters a diff."""

    xgettext_options = [
        *makemessages.Command.xgettext_options,
        *(f"--keyword={marker}" for marker in MARKERS),
        "--no-location",
        "--no-wrap",
    ]
    msgmerge_options = [
        *makemessages.Command.msgmerge_options,
        "--no-fuzzy-matching",
        "--no-location",
        "--no-wrap",
    ]
    msgattrib_options = [*makemessages.Command.msgattrib_options, "--no-wrap"]
