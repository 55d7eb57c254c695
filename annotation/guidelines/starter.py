"""Three rules to start from, after the guideline of MedNormJ. The example sentences are fictional."""

from typing import NamedTuple

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from annotation.accounts.models import User
from annotation.corpus.models import Project
from annotation.guidelines.models import Rule
from annotation.guidelines.rules import ExampleDraft, RuleDraft, save_rule
from annotation.guidelines.triggers import Triggers


class Starter(NamedTuple):
    key: str
    title: str
    body: str
    # In both languages, as the guideline's language need not be the documents'.
    words: str
    # Mention, context, and the names of the accepted and the rejected concept.
    examples: list[tuple[str, str, str, str]]


CREDIT = gettext_noop("Adapted from MedNormJ (Tashiro, Shimizu, Nishiyama, Wakamiya and Aramaki).")
STARTERS = [
    Starter(
        "specific",
        gettext_noop("Be as specific as the context allows"),
        gettext_noop(
            "Read around the mention for its **site, character and stage**, and look for a fuller "
            "description of the same thing elsewhere in the document. Choose the narrowest name that "
            "these support, and add nothing that the text does not say."
        ),
        "",
        [
            ("腫瘍", "内視鏡で胃体部に径3cmの腫瘍を認めた。", "胃腫瘍", "腫瘍"),
            ("tumour", "Endoscopy showed a 3 cm tumour in the stomach.", "Stomach Neoplasms", "Neoplasms"),
        ],
    ),
    Starter(
        "umbrella",
        gettext_noop("Several findings of one condition take the umbrella name"),
        gettext_noop(
            "An exception to choosing the narrowest name. Where several findings describe **one "
            "condition**, give each the name that covers them all. Nodules, ground-glass opacities and "
            "mass shadows on a chest image are an abnormal chest shadow."
        ),
        "結節,すりガラス,腫瘤影,陰影,"
        "nodule,nodules,ground-glass,ground glass,opacity,opacities,shadow,shadows",
        [
            ("結節", "胸部CTで右上葉に結節とすりガラス影が混在する。", "胸部異常陰影", "肺腫瘍"),
            ("腫瘤影", "左肺に腫瘤影があり、周囲にすりガラス影を伴う。", "胸部異常陰影", "肺癌"),
        ],
    ),
    Starter(
        "malignancy",
        gettext_noop("A cancer name needs stated malignancy"),
        gettext_noop(
            "Choose a cancer name where the text **states** malignancy, with a word such as cancer, "
            "sarcoma or adenocarcinoma. A tumour or mass whose malignancy is unknown, or only "
            "suggested, takes a tumour name."
        ),
        "癌,肉腫,腫瘍,腫瘤,悪性,cancer,carcinoma,adenocarcinoma,sarcoma,malignant,tumour,tumours,tumor,tumors,"
        "mass,masses,neoplasm",
        [
            ("腫瘤", "肝右葉に腫瘤があり、良悪性の鑑別を要する。", "肝腫瘍", "肝癌"),
            ("癌", "胃の生検で癌と確定した。", "胃癌", "胃腫瘍"),
            (
                "mass",
                "A mass in the liver needs further study.",
                "Liver Neoplasms",
                "Carcinoma, Hepatocellular",
            ),
        ],
    ),
]


@transaction.atomic
def add_starter_rules(*, project: Project, actor: User | None, language: str) -> list[Rule]:
    """Add the starter rules that are not in force, without examples that the vocabulary cannot name."""
    project.lock()
    present = set(project.rules.filter(retired_at=None).values_list("starter", flat=True))
    codes = {concept.name: concept.code for concept in project.catalogue.vocabulary}
    added = []
    for starter in STARTERS:
        if starter.key in present:
            continue
        with translation.override(language):
            title, body = gettext(starter.title), f"{gettext(starter.body)}\n\n{gettext(CREDIT)}"
        examples = [
            ExampleDraft(mention, context, [codes[accepted]], [codes[rejected]])
            for mention, context, accepted, rejected in starter.examples
            if accepted in codes and rejected in codes
        ]
        draft = RuleDraft(title, body, Triggers(words=starter.words.split(",")), examples)
        rule = save_rule(project=project, actor=actor, draft=draft)
        rule.starter = starter.key
        rule.save(update_fields=["starter"])
        added.append(rule)
    return added
