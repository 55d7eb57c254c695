import hashlib
import zlib
from pathlib import PurePath

import orjson
from django.db import transaction

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.vocabularies.models import Edition, EditionContent, Icd10Titles, Vocabulary
from normalizers.errors import Note
from normalizers.formats import read_vocabulary
from normalizers.formats.icd10_titles import read_icd10_titles
from normalizers.formats.vocabulary_parts import Progress, unwatched

MAX_NAME_LENGTH = 100


def import_vocabulary(
    *, name: str, data: bytes, file_name: str, actor: User | None, progress: Progress = unwatched
) -> tuple[Edition, list[Note]]:
    """Add the file as the newest edition of the vocabulary `name`, unless it is there already."""
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal("A vocabulary's name needs 1 to {limit} characters.", limit=MAX_NAME_LENGTH)
    read = read_vocabulary(data, file_name, progress)
    packed = read.vocabulary.to_bytes()
    counts = {"concepts": len(read.vocabulary), "names": read.names}
    with transaction.atomic():
        edition, created = Edition.objects.get_or_create(
            vocabulary=Vocabulary.objects.get_or_create(name=name)[0],
            checksum=hashlib.sha256(zlib.decompress(packed)).hexdigest(),
            defaults={
                "label": PurePath(file_name).stem[:255],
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


def import_icd10_titles(
    *, vocabulary: Vocabulary, data: bytes, file_name: str, actor: User | None
) -> list[Note]:
    """The file takes the place of any earlier titles."""
    titles = read_icd10_titles(data, file_name)
    packed = orjson.dumps(titles, option=orjson.OPT_SORT_KEYS)
    stored = {"checksum": hashlib.sha256(packed).hexdigest(), "title_count": len(titles), "packed": packed}
    with transaction.atomic():
        Icd10Titles.objects.update_or_create(vocabulary=vocabulary, defaults=stored)
        audit("icd10_titles.imported", actor=actor, name=vocabulary.name, counts={"titles": len(titles)})
    return [Note("{count:,} ICD-10 titles.", {"count": len(titles)})]


def newest_edition(name: str) -> Edition:
    edition = Edition.objects.filter(vocabulary__name=name).order_by("id").last()
    if edition is None:
        raise Refusal("There is no vocabulary named {name}. Import it first.", name=name)
    return edition
