"""What the demo's team did after labelling, so that the later pages have something to show."""

from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.history import add_comment
from annotation.adjudication.models import Status
from annotation.adjudication.reviews import request_review
from annotation.adjudication.rulings import basis_of, make_ruling
from annotation.corpus.models import Member
from annotation.exports.subsets import Subset
from annotation.releases.options import DEFAULT_SHARES, Options
from annotation.releases.requesting import request_release
from annotation.suggestions.scheduling import request_report
from annotation.termmap.scheduling import request_map
from normalizers.documents import answer_from_key

RULINGS = 4


def carry_on(adjudicator: Member, admin: Member) -> None:
    project = admin.project
    standings = project.standings.order_by("-mention")
    disputed = list(standings.filter(status=Status.DISPUTED).values_list("mention", flat=True))
    for mention_id, evidence in load_evidence(project, disputed[:RULINGS]).items():
        answers = [answer_from_key(vote.answer) for vote in evidence.rounds[-1].votes]
        fullest = max(answers, key=lambda answer: sum(len(project.catalogue.name(code)) for code in answer))
        make_ruling(
            member=adjudicator,
            mention_id=mention_id,
            basis=basis_of(mention_id, evidence),
            answers=[fullest],
            rule_number=1,
            reason="（架空の裁定）より詳しい病名を採用した。",
        )
    add_comment(
        member=adjudicator, mention_id=disputed[-1], text="（架空のコメント）次の打ち合わせで相談します。"
    )
    agreed = standings.filter(status=Status.AGREED, mention__text="腫瘤").values_list("mention", flat=True)
    request_review(
        project=project, mention_ids=agreed, reason="（架空）ルール3に照らして再確認", actor=admin.user
    )

    request_map(project)
    request_report(project=project, actor=admin.user)
    options = Options("v0.1", Subset.GOLD, 0, DEFAULT_SHARES, with_text=True, with_names=False, language="ja")
    request_release(project=project, options=options, actor=admin.user)
