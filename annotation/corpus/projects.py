import re

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.db import take_turns
from annotation.common.errors import Refusal
from annotation.corpus.models import Member, Project, Role
from annotation.vocabularies.models import Edition
from normalizers.formats.values import checked


@transaction.atomic
def create_project(
    *, slug: str, name: str = "", edition: Edition, task: str = "", actor: User | None
) -> Project:
    if not re.fullmatch(r"[-\w]{1,50}", slug, re.ASCII):
        raise Refusal("A project's short name is 1 to 50 Latin letters, digits, hyphens or underscores.")
    checked(name, "name", 200)
    take_turns("project names")
    if Project.objects.filter(slug__iexact=slug).exists():
        raise Refusal("There is already a project named {slug}.", slug=slug)
    project = Project.objects.create(
        slug=slug, name=name or slug, edition=edition, task=task or Project.Task.LINKING
    )
    if actor:
        Member.objects.create(project=project, user=actor, role=Role.ADMIN)
    audit("project.created", actor=actor, project=slug)
    return project
