"""Time the exports and the guideline's triggers on made-up data: python benchmarks/exports.py"""

import os
import statistics
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import django

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
SENTENCE = "胸部CTで右肺上葉に径20mmの腫瘤を認め、周囲にすりガラス影を伴う。"


def report(name: str, work: Callable[[], object]) -> None:
    seconds = timeit.repeat(work, setup="gc.enable()", number=1, repeat=5)
    print(f"{name:30} median {statistics.median(seconds) * 1000:6.0f} ms, best {min(seconds) * 1000:6.0f} ms")


def main() -> None:
    from annotation.common.commands import migrate_if_needed
    from annotation.corpus.documents import add_documents
    from annotation.corpus.projects import create_project
    from annotation.exports.exporting import export_project
    from annotation.exports.formats import FORMATS
    from annotation.exports.subsets import Subset
    from annotation.guidelines.triggers import Triggers, triggered
    from annotation.labelling.importing import add_labels
    from annotation.vocabularies.importing import import_vocabulary
    from normalizers.documents import Document, LabelRow, Mention

    migrate_if_needed()
    data = (FIXTURES / "vocabulary.tsv").read_bytes()
    edition, _ = import_vocabulary(name="demo", data=data, file_name="vocabulary.tsv", actor=None)
    project = create_project(slug="timing", name="Timing", edition=edition, actor=None)
    codes = [concept.code for concept in project.catalogue.vocabulary]
    starts = [i * len(SENTENCE) + SENTENCE.index("腫瘤") for i in range(1000)]
    mentions = [Mention(start, start + 2, "腫瘤") for start in starts[:5]]
    documents = [Document(f"d{i}", SENTENCE * 10, "RR", mentions=mentions) for i in range(2000)]
    add_documents(project=project, documents=documents)
    rows = [
        LabelRow(document.id, mention.start, mention.end, annotator, (codes[i % len(codes)],))
        for i, document in enumerate(documents)
        for mention in mentions
        for annotator in "AB"
    ]
    add_labels(project=project, rows=rows, file="", name="Main", actor=None)

    print("2,000 documents, 10,000 agreed mentions, 20,000 labels")
    for subset in (Subset.GOLD, Subset.ALL):
        for name in FORMATS:
            work = partial(export_project, project=project, actor=None, subset=subset, format_name=name)
            report(f"{subset.value} as {name}", work)
    rules = {i: Triggers(words=["腫瘤", "癌"], nearby=["肺", f"第{i}"]) for i in range(20)}
    spans = [(start, start + 2) for start in starts]
    report("20 rules on 1,000 mentions", partial(triggered, rules, SENTENCE * 1000, "RR", spans, [[]] * 1000))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(DATABASE_URL="", REDIS_URL="")
        os.environ.update(GOI_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="annotation.site.settings")
        django.setup()
        main()
