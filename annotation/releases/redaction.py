"""Taking the clinical text and people's names out of the data and the guideline."""

import re
from collections.abc import Callable
from dataclasses import replace

from annotation.exports.dataset import Dataset
from annotation.guidelines.reading import ShownRule
from annotation.releases.people import People
from annotation.releases.quotations import GAP, Quotations


def redact_dataset(dataset: Dataset, people: People, *, with_text: bool) -> None:
    # Comments and reasons may quote or describe the patient in any words, so they go whole.
    remark: Callable[[str], str] = people.within if with_text else lambda _: ""
    for document, details in dataset.documents:
        if not with_text:
            document.text = document.title = ""
            for mention in document.mentions:
                mention.text = ""
        for detail in details:
            for who in detail.get("answered_by", ()):
                who["annotator"] = people.name(who["annotator"])
            for label in detail.get("labels", ()):
                label["annotator"] = people.name(label["annotator"])
                label["round_name"] = people.within(label["round_name"])
                for saved in (label, *label["earlier"]):
                    saved["comment"] = remark(saved["comment"])
            if ruling := detail.get("ruling"):
                ruling["author"] = ruling["author"] and people.name(ruling["author"])
                ruling["reason"] = remark(ruling["reason"])


def texts_of(rule: ShownRule) -> list[str]:
    examples = [text for example in rule.examples for text in (example.mention_text, example.context)]
    return [rule.title, rule.body, *rule.triggers.words, *rule.triggers.nearby, *examples]


def rule_without_names(rule: ShownRule, people: People) -> ShownRule:
    return replace(rule, title=people.within(rule.title), body=people.within(rule.body))


def rule_without_text(rule: ShownRule, quotations: Quotations, surface_forms: set[str]) -> ShownRule:
    """A rule drafted from a disagreement has a mention's words in its title and trigger too."""
    taken = [
        example
        for example in rule.examples
        if example.source_mention
        or quotations.masked(example.context) != example.context
        or (not example.context and example.mention_text in surface_forms)
    ]
    words = {example.mention_text for example in taken} | surface_forms.intersection(rule.triggers.words)
    # A concept's name is the vocabulary's, even where a document spells it the same.
    names = {c.name for e in rule.examples for c in (*(e.accepted or ()), *(e.rejected or ()))}
    known = re.compile("|".join(map(re.escape, sorted(words | names, key=len, reverse=True))) or "(?!)")

    def masked(text: str) -> str:
        return known.sub(lambda match: match[0] if match[0] in names else GAP, quotations.masked(text))

    triggers = replace(
        rule.triggers,
        words=[GAP if word in words else masked(word) for word in rule.triggers.words],
        nearby=[GAP if word in surface_forms else masked(word) for word in rule.triggers.nearby],
    )
    examples = [example for example in rule.examples if example not in taken]
    return replace(
        rule, title=masked(rule.title), body=masked(rule.body), triggers=triggers, examples=examples
    )
