from collections import Counter

from django.db.models import Count
from django.urls import reverse

from annotation.corpus.access import project_named
from annotation.corpus.models import Project
from annotation.jobs.registry import Outcome, Run, job_kind
from annotation.termmap.scheduling import DRAW
from normalizers.errors import Note, translatable
from normalizers.folding import fold_many

# t-SNE and Ward's clustering slow down sharply beyond this, and a plot shows no more.
MAX_FORMS = 2000
SEED = 0
STEPS = 3


def forms_to_map(project: Project) -> list[str]:
    """Forms in small rounds come first, so that a pilot is on the map whole; then the commonest."""
    counted = dict(project.mentions.current().values_list("text").annotate(Count("id")))
    form_of = dict(zip(counted, fold_many(counted), strict=True))
    counts: Counter[str] = Counter()
    for text, count in counted.items():
        counts[form_of[text]] += count
    small = project.rounds.annotate(size=Count("entries")).filter(size__lte=MAX_FORMS).values("id")
    sampled = project.mentions.current().filter(round_entries__round__in=small)
    first = {form_of.get(text) for text in sampled.values_list("text", flat=True)}
    return sorted(counts, key=lambda form: (form not in first, -counts[form], form))[:MAX_FORMS]


@job_kind(DRAW, title=translatable("Draw the term map"))
def draw(run: Run) -> Outcome:
    from normalizers import clustering

    project = project_named(run.job.project)
    topics, ngrams, number = (run.job.args[name] for name in ("topics", "ngrams", "number"))
    kind, size = ngrams.split("-")
    run.progress(0, STEPS)
    forms = forms_to_map(project)
    found = clustering.find_topics(forms, topics=topics, size=int(size), skippy=kind == "skippy", seed=SEED)
    run.progress(1, STEPS)
    places = clustering.coordinates(found.mixtures, SEED)
    run.progress(2, STEPS)
    tree = clustering.dendrogram(found.mixtures)
    columns = zip(found.terms, places, found.mixtures.argmax(axis=1).tolist(), tree.branches, strict=True)
    fewest, most = clustering.frequency_limits(len(forms))
    project.term_maps.update_or_create(
        topics=topics,
        ngrams=ngrams,
        defaults={
            "points": [(form, *place, topic, branch) for form, place, topic, branch in columns],
            "topic_ngrams": found.ngrams,
            "joins": tree.joins,
            "fewest": fewest,
            "most": most,
            "relaxed": len(forms) < clustering.FEW_TERMS,
        },
    )
    url = reverse("term_map", args=[project.slug, number]) if number else ""
    return Outcome([Note("Surface forms on the map: {count}.", {"count": len(found.terms)})], url)
