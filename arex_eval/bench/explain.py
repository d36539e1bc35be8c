"""`arex-eval bench explain`."""

import time
from typing import Annotated

import typer

from assistant.cli.options import IndexOption, open_meeting
from assistant.cli.simplify import CheckOption, ModelOption
from assistant.plain.methods import ExplainMethod

_SHARES = ("precision", "recall", "difficult P", "difficult R", "same grade", "defined")


def command(
    method: Annotated[list[ExplainMethod] | None, typer.Option(help="Repeatable. By default, fast.")] = None,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="An even N leaves out the tuning half.")] = 2,
    language_model: ModelOption = None,
    check: CheckOption = True,
    index: IndexOption = None,
    define: Annotated[bool, typer.Option(help="Writing definitions takes most of a model's time.")] = True,
) -> None:
    """SimpleText's task 2 measures, on model-written and model-labelled sentences."""
    from arex_eval.plain.measures import Matches, bleu, matches
    from arex_eval.request_sets import own_set
    from arex_eval.tables import print_markdown
    from assistant.llm import open_language_model
    from assistant.meeting import Meeting
    from assistant.plain.explain import PROMPTED_MODEL, Explained, Explainer
    from corpus_tools.names import name_key

    rows = own_set("difficult-terms")[::every]
    with open_meeting(index, online=False) as first:
        knowledge = first.knowledge

    def row_of(one: ExplainMethod) -> list[str]:
        is_prompted = one is not ExplainMethod.fast
        model = (
            open_language_model(language_model or PROMPTED_MODEL, keep_replies=True) if is_prompted else None
        )
        terms, hard, same_grade, seconds = Matches(), Matches(), 0, 0.0
        definitions: list[tuple[str, list[str]]] = []
        for row in rows:
            wanted = {name_key(term["term"]): term for term in row["terms"]}
            with Meeting(knowledge) as meeting:
                explainer, start = Explainer(meeting, one, model, check), time.perf_counter()
                explained = [
                    explainer.explain(term, part) if define else Explained(term.text, term.grade)
                    for part, term in explainer.read(row["sentence"])
                ]
                seconds += time.perf_counter() - start
            found = {name_key(term.term): term for term in explained}
            terms += matches(found.keys(), wanted.keys())
            hard += matches(
                {key for key, term in found.items() if term.difficulty == "difficult"},
                {key for key, term in wanted.items() if term["difficulty"] == "d"},
            )
            for key in found.keys() & wanted.keys():
                same_grade += found[key].difficulty[0] == wanted[key]["difficulty"]
                if definition := found[key].definition:
                    definitions.append((definition, [wanted[key]["definition"]]))
        shares = [terms.precision, terms.recall, hard.precision, hard.recall]
        shares += [count / (terms.right or 1) for count in (same_grade, len(definitions))]
        overlap = bleu([ours for ours, _ in definitions], [theirs for _, theirs in definitions], order=2)
        cells = (f"{share:.2f}" for share in shares)
        return [one, *cells, f"{overlap:.1f}", f"{1000 * seconds / len(rows):.0f}"]

    print(f"{len(rows)} sentences\n")
    print_markdown(["method", *_SHARES, "BLEU-2", "ms"], map(row_of, method or [ExplainMethod.fast]))
