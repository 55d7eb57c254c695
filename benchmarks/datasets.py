"""The public data sets that the linker is fitted on and measured with."""

import re
from functools import cached_property
from pathlib import Path

from normalizers.documents import Document, Mention
from normalizers.formats import read_documents, read_vocabulary
from normalizers.vocabulary import Vocabulary

STARTER_CORPUS = Path(__file__).with_name("starter_corpus")
_MARKED = re.compile("⟦([^⟦⟧]+)→([^⟦⟧→]+)⟧")


class Datasets:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def master(self) -> Vocabulary:
        return read_vocabulary((self.folder / "ja/b_20240601.zip").read_bytes(), "master").vocabulary

    @cached_property
    def medic(self) -> Vocabulary:
        return read_vocabulary((self.folder / "en/medic.tsv").read_bytes(), "medic").vocabulary

    def documents(self, name: str) -> list[Document]:
        """With codes resolved, so that alternative codes count as their concept."""
        vocabulary = self.master if name.startswith("ja/") else self.medic
        documents = read_documents((self.folder / name).read_bytes(), name).documents
        for mention in (m for document in documents for m in document.mentions if m.concepts):
            mention.concepts = vocabulary.resolve(mention.concepts or ())
        return documents

    def fictional_reports(self) -> list[Document]:
        codes = {name: c.code for c in self.master for name in (*c.synonyms, c.name)}
        documents = []
        for path in sorted(STARTER_CORPUS.glob("*.txt")):
            for marked in path.read_text(encoding="utf-8").strip().split("\n\n"):
                text, mentions = "", []
                *pieces, tail = _MARKED.split(marked)
                for before, mention, names in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
                    start = len(text + before)
                    answer = tuple(sorted({codes[name] for name in names.split("|") if name != "NIL"}))
                    mentions.append(Mention(start, start + len(mention), mention, answer))
                    text += before + mention
                documents.append(Document(f"fictional-{len(documents)}", text + tail, mentions=mentions))
        return documents
