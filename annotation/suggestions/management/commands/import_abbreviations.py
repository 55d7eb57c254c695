from annotation.corpus.models import TermList
from annotation.suggestions.management.commands import import_dictionary


class Command(import_dictionary.Command):
    help = "Add a table of “abbreviation” and “long_form” to a vocabulary or to one project."
    kind = TermList.Kind.ABBREVIATIONS
