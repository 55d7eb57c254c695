"""Fictional texts, with mentions marked as ⟦text⟧ or ⟦text→code⟧."""

import re

from normalizers.documents import Document, Mention
from normalizers.vocabulary import Concept, Vocabulary

VOCABULARY = Vocabulary(
    [
        Concept("1", "深部静脈血栓症"),
        Concept("2", "びまん性汎細気管支炎"),
        Concept("3", "腎障害"),
        Concept("4", "多発性硬化症", ("ＭＳ",)),
        Concept("5", "僧帽弁狭窄症", ("ＭＳ",)),
        Concept("6", "diabetes mellitus", ("DM",)),
        Concept("7", "myotonic dystrophy", ("DM",)),
        Concept("8", "ＭＡＬＴリンパ腫"),
    ]
)


def document(marked, id="d", group=""):
    text, mentions = "", []
    *pieces, tail = re.split("⟦(.+?)(?:→(.+?))?⟧", marked)
    for before, name, code in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        text += before
        mentions.append(Mention(len(text), len(text + name), name, (code,) if code else None))
        text += name
    return Document(id, text + tail, group=group, mentions=mentions)
