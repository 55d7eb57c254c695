"""Short ways to set up and read a mention's standing."""

from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.gold import fill_in_gold
from annotation.adjudication.rulings import basis_of, make_ruling, undo_ruling
from annotation.corpus.documents import plain_documents


def play(cast, *answers, text="腫瘤", people=None, submit=True):
    """A round on one mention, in which each person gives one of the answers."""
    people = people or (cast.alice, cast.bob)[: len(answers)]
    round = cast.open_round(*people, mentions=cast.project.mentions.filter(text=text))
    for person, answer in zip(people, answers, strict=False):
        cast.label(round, person, text, answer)
        if submit:
            cast.submit(round, person)
    return round


def filled(cast, text="腫瘤"):
    _, mentions = plain_documents(cast.project)
    fill_in_gold(cast.project, mentions)
    return mentions[cast.mention(text).pk]


def standing(cast, text="腫瘤"):
    mention = filled(cast, text)
    return mention.status, mention.concepts


def basis(cast, text="腫瘤"):
    pk = cast.mention(text).pk
    return basis_of(pk, load_evidence(cast.project, [pk])[pk])


def rule(cast, *answers, text="腫瘤", by=None, **fields):
    fields.setdefault("basis", basis(cast, text))
    member = cast.member(by or cast.judy)
    return make_ruling(member=member, mention_id=cast.mention(text).pk, answers=answers, **fields)


def undo(cast, **fields):
    fields.setdefault("basis", basis(cast))
    return undo_ruling(member=cast.member(cast.judy), mention_id=cast.mention("腫瘤").pk, **fields)


def play_all(cast, answers):
    """A submitted round in which Alice and Bob give each mention, named by its text, these two answers."""
    round = cast.open_round(mentions=cast.project.mentions.filter(text__in=answers))
    for i, person in enumerate((cast.alice, cast.bob)):
        for text, pair in answers.items():
            cast.label(round, person, text, pair[i])
        cast.submit(round, person)
    return round


def listed(cast, **query):
    return cast.client(cast.judy).get("/api/projects/study/cases/", query).json()


def texts(page):
    return [case["text"] for case in page["results"]]
