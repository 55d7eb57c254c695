from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.browser.api import MentionFilterSerializer
from annotation.browser.listing import Filter, Listing
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from normalizers.errors import InputError

PAGE_SIZE = 50


@project_view(Role.ANNOTATOR)
def mentions(request: HttpRequest, member: Member) -> HttpResponse:
    query = MentionFilterSerializer(data=request.GET)
    if not query.is_valid():
        raise InputError("This address does not name a search for mentions.")
    wanted = Filter(**query.validated_data)
    listing = Listing(member)
    page = Paginator(listing.find(wanted), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = listing.rows(list(page))
    labels = dict(listing.states.choices)
    for row in rows:
        row["status_label"] = labels.get(row["status"])
        for work in row["own"]:
            work["state_label"] = labels[work["state"]]
    catalogue = member.project.catalogue
    concept = catalogue.vocabulary.find(wanted.concept)
    context = {
        "slug": member.project.slug,
        "listing": listing,
        "states": labels.items(),
        "filter": wanted,
        "is_filtered": wanted != Filter(),
        "concept_name": concept.name if concept else wanted.concept and catalogue.name(wanted.concept),
        "page": page,
        "rows": rows,
    }
    return render(request, "browser/mentions.html", context)
