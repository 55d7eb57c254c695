import hashlib
import zlib
from pathlib import PurePath

from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.vocabularies.models import Edition, EditionContent, Vocabulary
from normalizers.errors import Note
from normalizers.formats import read_vocabulary

MAX_NAME_LENGTH = 100


def import_vocabulary(
    *, name: str, data: bytes, file_name: str, actor: User | None
) -> tuple[Edition, list[Note]]:
    """Add the file as the newest edition of the vocabulary `name`, unless it is there already."""
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal("A vocabulary's name needs 1 to {limit} characters.", limit=MAX_NAME_LENGTH)
    read = read_vocabulary(data, file_name)
    packed = read.vocabulary.to_bytes()
    counts = {"concepts": len(read.vocabulary), "names": read.names}
    with transaction.atomic():
        edition, created = Edition.objects.get_or_create(
            vocabulary=Vocabulary.objects.get_or_create(name=name)[0],
            checksum=hashlib.sha256(zlib.decompress(packed)).hexdigest(),
            defaults={
                "label": PurePath(file_name).stem,
                "concept_count": counts["concepts"],
                "name_count": counts["names"],
            },
        )
        if created:
            EditionContent.objects.create(edition=edition, packed=packed)
            audit("vocabulary.imported", actor=actor, name=name, edition=edition.label, counts=counts)
    notes = [Note("{concepts:,} concepts from {names:,} names.", {**counts}), *read.notes]
    if not created:
        notes.append(Note("This edition was already there; nothing changed."))
    return edition, notes


def newest_edition(name: str) -> Edition:
    edition = Edition.objects.filter(vocabulary__name=name).order_by("id").last()
    if edition is None:
        raise Refusal("There is no vocabulary named {name}. Import it first.", name=name)
    return edition
