from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from annotation.corpus.access import project_view
from annotation.corpus.models import Certainty, Member, Role
from annotation.spans.reading import spans_of

WORDS = {
    "added": _("Added: {text}"),
    "resized": _("Changed to: {text}"),
    "split": _("Split into: {text}"),
    "deleted": _("Deleted: {text}"),
    "restored": _("Restored: {text}"),
    "certain": _("Certainty set: {text}"),
    "undone": _("The last edit was undone."),
    "restore": _("Restore"),
    "selected": _("Selected: {text}"),
    "nothingToUndo": _("Nothing to undo."),
    "needsSelection": _("Select some text first."),
    "needsMention": _("Choose a mention first."),
    "needsOverlap": _("Choose a mention, then select text that overlaps it."),
    "needsCut": _("Put the cursor inside a mention, or select the separator to leave out."),
    "notFound": _("That text is not in this document."),
    "unreachable": _("The edit was not confirmed. Check the connection and that you are signed in."),
    "heldBack": _(
        "Round {rounds} cannot give the added mention to all its annotators. Include it in the next round."
    ),
}


@require_safe
@project_view(Role.ADJUDICATOR)
def first_document(request: HttpRequest, member: Member) -> HttpResponse:
    if first := member.project.documents.order_by("id").values_list("id", flat=True).first():
        return redirect("edit_spans", member.project.slug, first)
    return render(request, "spans/empty.html")


@require_safe
@project_view(Role.ADJUDICATOR)
def at_mention(request: HttpRequest, member: Member, mention_id: int) -> HttpResponse:
    mention = get_object_or_404(member.project.mentions, pk=mention_id)
    return redirect(f"{reverse('edit_spans', args=[member.project.slug, mention.document_id])}#{mention.pk}")


@require_safe
@project_view(Role.ADJUDICATOR)
def editor(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    project = member.project
    document = get_object_or_404(project.documents, pk=document_id)
    ids = project.documents.order_by("id").values_list("id", flat=True)
    context = {
        "project": project,
        "document": document,
        "previous_id": ids.filter(pk__lt=document.pk).last(),
        "next_id": ids.filter(pk__gt=document.pk).first(),
        "certainties": Certainty.choices,
        "config": {
            "text": document.text,
            "spans": spans_of(document),
            "spansUrl": reverse("api_spans", args=[project.slug, document.pk]),
            "certaintyUrl": reverse("api_certainty", args=[project.slug, 0]),
            "certainties": dict(Certainty.choices),
            "words": WORDS,
        },
    }
    return render(request, "spans/editor.html", context)
