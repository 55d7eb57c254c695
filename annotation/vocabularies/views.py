from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.accounts.access import require_site_admin
from annotation.jobs.models import Job
from annotation.jobs.queue import enqueue
from annotation.vocabularies.catalogue import catalogue
from annotation.vocabularies.forms import ImportForm, TitlesForm
from annotation.vocabularies.models import Edition, Icd10Titles, Vocabulary
from annotation.vocabularies.warming import warm, warm_when_imported
from normalizers.search import MAX_QUERY_LENGTH, Hit

HITS_SHOWN = 50


def vocabularies(request: HttpRequest) -> HttpResponse:
    user = require_site_admin(request)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        data = form.cleaned_data
        job = enqueue("vocabularies.import", args={"name": data["name"]}, files=data["file"], user=user)
        warm_when_imported(job)
        return redirect("job", job.pk)
    editions = Edition.objects.select_related("vocabulary").annotate(project_count=Count("projects"))
    context = {
        "form": form,
        "editions": editions.order_by("vocabulary__name", "-id"),
        "names": Vocabulary.objects.order_by("name"),
        "imports": Job.objects.filter(kind="vocabularies.import", finished_at=None).order_by("id"),
    }
    return render(request, "vocabularies/vocabularies.html", context)


def edition(request: HttpRequest, edition_id: int) -> HttpResponse:
    require_site_admin(request)
    edition = get_object_or_404(Edition.objects.select_related("vocabulary"), pk=edition_id)
    warm(edition.pk)
    concepts = catalogue(edition.pk)
    query = request.GET.get("q", "").strip()[:MAX_QUERY_LENGTH]
    if query:
        hits = concepts.index.search(query, HITS_SHOWN)
    else:
        hits = [Hit(concept, "") for concept in concepts.vocabulary.concepts[:HITS_SHOWN]]
    context = {
        "edition": edition,
        "query": query,
        "max_query_length": MAX_QUERY_LENGTH,
        "hits": [{**concepts.card(hit.concept.code), "matched": hit.matched} for hit in hits],
        "may_be_more": len(hits) == HITS_SHOWN,
    }
    return render(request, "vocabularies/edition.html", context)


def icd10_titles(request: HttpRequest, edition_id: int) -> HttpResponse:
    user = require_site_admin(request)
    edition = get_object_or_404(Edition.objects.select_related("vocabulary"), pk=edition_id)
    form = TitlesForm(request.POST, request.FILES) if request.method == "POST" else TitlesForm()
    if form.is_valid():
        files = form.cleaned_data["file"]
        job = enqueue(
            "vocabularies.import_icd10_titles", args={"edition": edition.pk}, files=files, user=user
        )
        return redirect("job", job.pk)
    titles = Icd10Titles.objects.filter(vocabulary=edition.vocabulary).defer("packed").first()
    return render(
        request, "vocabularies/icd10_titles.html", {"edition": edition, "form": form, "titles": titles}
    )
