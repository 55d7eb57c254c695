"""Text that the scripts show, and the key table of the help."""

from django.utils.translation import gettext_lazy as _

from annotation.labelling.models import NilReason, State

WORDS = {
    **dict(State.choices),
    **dict(NilReason.choices),
    "saved": _("All saved"),
    "pending": _("{n} not yet saved"),
    "refused": _("{n} refused"),
    "offline": _(
        "The server is not answering. Your answers are kept in this browser and sent when it is back."
    ),
    "signedOut": _(
        "You are no longer signed in as yourself. Your answers are kept and sent once you sign in."
    ),
    "unstored": _("This browser cannot store answers. Keep this tab open until all are saved."),
    "signIn": _("Sign in again"),
    "labelRefused": _("An answer was not saved: {reason}"),
    "submitRefused": _("A document was not submitted: {reason}"),
    "heldBack": _("One of its answers was refused."),
    "gone": _("It is no longer assigned to you."),
    "stale": _("Another tab had answered this mention. The later answer counts; both are in the history."),
    "show": _("Show the mention"),
    "retry": _("Send again"),
    "dismiss": _("Dismiss"),
    "progress": _("Mentions {done} / {total} · Submitted {submitted} / {documents}"),
    "submitted": _("Submitted"),
    "submitting": _("Submitting…"),
    "closed": _("Round closed"),
    "readOnly": _("These answers are locked and can only be read."),
    "concealed": _("Hidden while another round asks you about this mention"),
    "noCandidates": _("No candidates. Press / to search."),
    "loading": _("Loading…"),
    "noHits": _("Nothing found. Try a shorter word, a reading or a code."),
    "unreachable": _("Could not load this. Check the connection and that you are signed in."),
    "suggestion": _("Candidates for this mention"),
    "search": _("Search results · Tab, then B, to browse · Esc to go back"),
    "browse": _("Around {name} · Esc to go back"),
    "browseFrom": _("Browse around {name}"),
    "broader": _("Broader"),
    "concept": _("This concept"),
    "narrower": _("Narrower"),
    "siblings": _("Siblings"),
    "remove": _("Remove {name}"),
    "recorded": _("{mention} → {answer}"),
    "undone": _("Undone: {mention} → {answer}"),
    "nothingToUndo": _("Nothing to undo."),
    "tally": _("Answered {answered} · Skipped {skipped} · Untouched {untouched} · Flagged {flagged}"),
    "untouchedLeft": _("Untouched mentions: {n}. Once submitted, they can no longer be answered."),
    "range": _("{first}–{last} of {total}"),
    "noDocuments": _("No document matches."),
}

KEYS = [
    ("1–9", _("Pick that candidate and move on")),
    ("↑ ↓ Enter", _("Move through the list, and pick")),
    ("M", _("Several concepts: toggle each, then Enter")),
    ("N 0", _("NIL: no fitting concept")),
    ("X", _("NIL: not a condition")),
    ("S", _("Skip")),
    ("F", _("Flag with a comment")),
    ("← →", _("Previous or next mention")),
    ("U", _("Undo, and return to that mention")),
    ("/", _("Search names, synonyms, readings and codes")),
    ("Tab", _("From the search box to its results")),
    ("B", _("Browse around the highlighted concept, or the first")),
    ("Esc", _("Leave search, browsing or several concepts")),
    ("R", _("All rules")),
    ("A", _("Review your answers")),
    ("D", _("Switch document")),
    ("[ ]", _("Previous or next document")),
    ("L", _("Submit and lock the document")),
    ("?", _("Keys")),
]
