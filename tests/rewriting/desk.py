"""The cast's project as a rewriting one, with a fictional blog."""

from django.urls import reverse

from annotation.corpus.documents import add_documents
from annotation.rewriting.pairs import approved_pairs
from tests.cast import document

BLOG = "𠮷田です😊\r\n朝から[ゴホゴホ]が止まりません。鏡を見たら[顔が黄色い]です。[なんか変]です。"


class Desk:
    def __init__(self, cast):
        self.cast = cast
        self.project = cast.project
        self.project.task = "rewriting"
        self.project.save()
        self.project.documents.all().delete()
        add_documents(project=self.project, documents=[document("blog", BLOG, source="blog", group="p1")])
        self.document = self.project.documents.get()

    def link(self, answers, user=None):
        """One person links these mentions, in a round of their own."""
        cast, user = self.cast, user or self.cast.alice
        round = cast.open_round(user, mentions=self.project.mentions.filter(text__in=answers))
        for text, answer in answers.items():
            cast.label(round, user, text, answer)
        cast.submit(round, user)

    def url(self, name):
        return reverse(name, args=[self.project.slug, self.document.pk])

    def sentences(self):
        return self.cast.client(self.cast.judy).get(self.url("api_sentences")).json()["sentences"]

    def send(self, user, name, sentence, **fields):
        body = {key: sentence[key] for key in ("start", "end", "version")} | fields
        return self.cast.client(user).post(self.url(name), body, content_type="application/json")

    def revise(self, user, place, action, text="", **fields):
        sentence = self.sentences()[place]
        return self.send(user, "api_revise_sentence", sentence, action=action, text=text, **fields)

    def pairs(self):
        return approved_pairs(self.project)
