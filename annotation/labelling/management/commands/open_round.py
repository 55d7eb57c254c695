from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.labelling.rounds import open_round, round_named
from annotation.labelling.selection import (
    DEFAULT_UNAIDED_PERCENT,
    fresh_seed,
    people_named,
    select_mentions,
    shortfalls,
)


class Command(GoiCommand):
    help = "Open a round on all mentions, on a sample from each source, or on an earlier round's again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name")
        add("--project", required=True, metavar="SLUG")
        add("--annotators", required=True, nargs="+", metavar="USER")
        pool = parser.add_mutually_exclusive_group()
        pool.add_argument("--only-new", action="store_true", help="leave out mentions of earlier rounds")
        pool.add_argument("--again", metavar="ROUND", help="take the mentions of this round (number or name)")
        add("--sources", nargs="+", metavar="SOURCE", help="default: all")
        add("--certainties", nargs="+", metavar="CERTAINTY", help="default: all")
        add("--per-source", type=int, metavar="N", help="draw N mentions from each source (default: all)")
        add("--per-mention", type=int, metavar="N", help="annotators per mention (default: everyone)")
        add(
            "--overlap",
            type=float,
            default=100,
            metavar="PERCENT",
            help="documents that get several annotators; the rest get one (default: %(default)s)",
        )
        add(
            "--unaided",
            type=float,
            default=DEFAULT_UNAIDED_PERCENT,
            metavar="PERCENT",
            help="mentions shown without suggestions (default: %(default)s)",
        )
        add("--no-suggestions", action="store_true", help="show none in the whole round")
        add("--seed", type=int, help="default: a new one")

    def handle(self, **options: Any) -> None:
        project = project_named(options["project"])
        people = people_named(project, None, options["annotators"])
        mentions = select_mentions(
            project,
            only_new=options["only_new"],
            again=None if options["again"] is None else round_named(project, options["again"]),
            sources=options["sources"],
            certainties=options["certainties"],
        )
        round = open_round(
            project=project,
            name=options["name"],
            mentions=mentions,
            annotators=people,
            per_source=options["per_source"],
            per_mention=options["per_mention"],
            overlap=options["overlap"] / 100,
            unaided_share=options["unaided"] / 100,
            shows_suggestions=not options["no_suggestions"],
            seed=fresh_seed() if options["seed"] is None else options["seed"],
            actor=None,
        )
        self.stdout.write(f"Round {round.number}: {round.entries.count():,} mentions, seed {round.seed}.")
        for note in shortfalls(round, options["sources"], people):
            self.say(note)
