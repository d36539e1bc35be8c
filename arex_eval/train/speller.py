"""`arex-eval train speller`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    an4: Annotated[Path, typer.Option(metavar="DIR", help="Carnegie Mellon's AN4 recordings.")],
    kokoro_voices: Annotated[Path, typer.Option(metavar="DIR", help="Kokoro's voices, as .bin files.")],
    share: Annotated[float, typer.Option(min=0.01, help="How much of the usual speech to learn from.")] = 1,
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path("data"),
) -> None:
    """Fit the network that hears letters, and the weights that choose a spoken request's term."""
    import json
    import sys
    from itertools import islice
    from tempfile import TemporaryDirectory

    from arex_eval.speech import reading_training, teachers
    from arex_eval.speech.speller_training import Example, Network, examples, fit, letter_error, save
    from assistant.speech.loading import open_recogniser
    from assistant.speech.speller import Speller

    out.mkdir(parents=True, exist_ok=True)
    recogniser = open_recogniser(gpu=False)

    def heard(name: str, lessons: "teachers.Lessons", count: int, disguises: int) -> list[Example]:
        print(f"Listening to {name}", file=sys.stderr)
        spoken = list(islice(lessons, round(count * share)))
        return [example for seed in range(disguises) for example in examples(spoken, recogniser, seed)]

    taught = heard("AN4", teachers.an4_lessons(an4, "train"), 858, 3)
    taught += heard("Kokoro", teachers.kokoro_lessons(kokoro_voices, 0), 900, 4)
    taught += heard("Flite", teachers.flite_lessons(0), 1500, 2)
    taught += heard("ljspeech", teachers.piper_lessons("ljspeech", 0), 3000, 2)
    network = Network(taught[0][0].shape[1])
    fit(network, taught, epochs=10)

    # The weights must know how far to trust the speller with a stranger, so it learns their voice last.
    with TemporaryDirectory() as scratch:
        save(network, recogniser, Path(scratch) / "speller.onnx")
        speller = Speller(Path(scratch) / "speller.onnx")
    weights = reading_training.fitted_weights(recogniser, speller, round(1200 * share))
    stranger = reading_training.VOICE
    taught = taught[::2] + heard(stranger, teachers.piper_lessons(stranger, 0), 2000, 3)
    for voice in ("ljspeech", stranger):
        taught += heard(f"{voice}, as a Briton", teachers.piper_lessons(voice, 1, "en"), 1000, 2)
    taught += heard("more of Kokoro", teachers.kokoro_lessons(kokoro_voices, 1), 400, 4)
    fit(network, taught, epochs=7, rate=1e-3)

    save(network, recogniser, out / "speller.onnx")
    (out / "readings.json").write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    tested = heard("AN4's test speakers", teachers.an4_lessons(an4, "test"), 130, 1)
    print(f"Letter error on AN4's test speakers, disguised: {letter_error(network, tested):.1%}")
