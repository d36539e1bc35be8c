"""`tellmemore simplify`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated

import typer

from assistant.cli.options import JsonOption
from assistant.plain.methods import SimplifyMethod

TextArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="Text, Word or a SimpleText JSON list. - is standard input.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--language-model",
        "--llm",
        metavar="NAME|DIR|URL",
        help="A model to run here, or a server that gets the text: http://HOST:PORT/v1#MODEL.",
    ),
]
CheckOption = Annotated[bool, typer.Option(help="Drop generated text that the source does not bear out.")]
RunOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Print a SimpleText run file with this name.")
]


def command(
    file: TextArgument,
    method: Annotated[
        SimplifyMethod, typer.Option(help="A fine-tuned model, or a prompt.")
    ] = SimplifyMethod.tuned,
    language_model: ModelOption = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Give a prompted model each paragraph at once.")
    ] = False,
    check: CheckOption = True,
    as_json: JsonOption = False,
    run_id: RunOption = None,
) -> None:
    """Rewrite a text in plain language."""
    from assistant.plain.documents import read_passages
    from assistant.plain.simplify import Simplifier
    from assistant.printing import printable, remark, write_out
    from assistant.settings import load_settings
    from corpus_tools.errors import UserError

    passages = read_passages(file)
    if method is not SimplifyMethod.tuned:
        language_model = language_model or load_settings().language_model
    elif whole:
        raise UserError("the fine-tuned model works sentence by sentence; --whole needs a --method")
    simplifier = Simplifier(method, language_model, check)
    records, kept = [], 0
    for number, passage in enumerate(passages, 1):
        rewrites = list(simplifier.paragraph(passage.text, whole))
        kept += sum(rewrite.dropped is not None for rewrite in rewrites)
        text = " ".join(rewrite.text for rewrite in rewrites)
        if run_id:
            kind = (passage.id_field or "abs_id").removesuffix("_id")
            records.append({f"{kind}_id": passage.id or str(number), f"simplified_{kind}": text})
        elif as_json:
            for rewrite in rewrites:
                write_out(json.dumps({"type": "rewrite", "paragraph": number, **asdict(rewrite)}))
        else:
            write_out("\n" * (number > 1) + printable(text))
    if run_id:
        print_run(run_id, records)
    if kept and not as_json:
        remark(f"Left as written: {kept} whose rewrite was refused (--json says why).")


def print_run(run_id: str, records: Iterable[dict[str, str]]) -> None:
    from assistant.printing import write_out

    write_out(json.dumps([{"run_id": run_id, "manual": 0, **record} for record in records], indent=1))
