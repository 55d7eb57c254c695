"""Every URL of the site, filled in for a project in which there is something behind each."""

from django.urls import URLResolver, get_resolver, reverse

from annotation.corpus.models import Invitation, TermList
from annotation.guidelines.starter import add_starter_rules
from annotation.jobs.queue import enqueue
from tests.releases.stored import stored_release


def patterns(resolver=None):
    for entry in (resolver or get_resolver()).url_patterns:
        yield from patterns(entry) if isinstance(entry, URLResolver) else [entry]


def all_urls(cast, round, annotator):
    """Each URL by its name. Those for one assignment point at `annotator`'s."""
    add_starter_rules(project=cast.project, actor=cast.ada, language="en")
    mention = cast.mention("腫瘤")
    invitation = Invitation.objects.create(
        project=cast.project,
        role="annotator",
        secret_hash=cast.project.slug,
        created_by=cast.ada,
        expires_at="2100-01-01T00:00Z",
    )
    own, shared = (
        TermList.objects.create(vocabulary=cast.project.edition.vocabulary, project=project, entry_count=0)
        for project in (cast.project, None)
    )
    values = {
        "slug": cast.project.slug,
        "number": round.number,
        "document_id": mention.document_id,
        "mention_id": mention.pk,
        "assignment_id": round.assignments.get(annotator=annotator, mention=mention).pk,
        "rule_number": 1,
        "version_number": 1,
        "edition_id": cast.project.edition_id,
        "job_id": enqueue("suggestions.refresh", project=cast.project.slug, user=cast.ada).pk,
        "user_id": cast.bob.pk,
        "invitation_id": invitation.pk,
        "release_id": stored_release(cast.project).pk,
        "batch_id": cast.project.ruling_batches.create(first="T1", second="T2", author=cast.judy).pk,
        "token_id": 1,
        "secret": "unknown",
    }

    def url_of(pattern):
        names = pattern.pattern.converters
        known = {**values, "list_id": (own if "slug" in names else shared).pk}
        return reverse(pattern.name, kwargs={name: known[name] for name in names})

    return {pattern.name: url_of(pattern) for pattern in patterns()}
