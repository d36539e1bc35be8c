"""Fine-tuning the cross-encoder. Needs the `train` extra."""

import copy
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import AddedToken, Tokenizer
from transformers import BertForSequenceClassification, get_linear_schedule_with_warmup

from arex_eval.retrieval.examples import Example, Examples
from arex_eval.trec import measure
from corpus_tools.errors import UserError

Pair = tuple[str, str]
_WRONG_PER_QUERY = 7
_QUERIES_PER_STEP = 4
_MAX_TOKENS = 512


def fine_tune(
    examples: Examples, base: Path, out: Path, rates: Sequence[float], epochs: int, max_steps: int | None
) -> dict[str, Any]:
    """Try each learning rate, and write the epoch that does best on the held-out queries to `out`."""
    training = [q for q in examples.queries if not q.is_held_out and _right(q) and _wrong(q)]
    validation = [q for q in examples.queries if q.is_held_out]
    if not training:
        raise UserError(
            "no training query finds both a relevant and another document: check the index and ids"
        )
    trials: list[dict[str, float]] = []
    for rate in rates:
        model = _Model(base, examples)
        before = model.ndcg(validation) if not trials else trials[0]["before"]
        for epoch in _epochs(model, training, rate, epochs, max_steps):
            score = model.ndcg(validation)
            print(
                f"rate {rate:g}, epoch {epoch}: held-out nDCG@10 {before:.4f} -> {score:.4f}", file=sys.stderr
            )
            if all(score > trial["ndcg"] for trial in trials):
                model.save(out)
            trials.append({"rate": rate, "epoch": epoch, "before": before, "ndcg": score})
    return {
        "training_queries": len(training),
        "held_out_queries": len(validation),
        "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "cpu",
        "best": max(trials, key=lambda trial: trial["ndcg"]),
        "trials": trials,
    }


class _Model:
    def __init__(self, base: Path, examples: Examples) -> None:
        torch.manual_seed(0)
        self.documents = examples.documents
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.network = BertForSequenceClassification.from_pretrained(
            base, dtype=torch.float32, use_safetensors=True
        )
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.tokenizer.enable_truncation(_MAX_TOKENS)
        self.tokenizer.enable_padding()
        known = self.tokenizer.get_vocab_size()
        self.tokenizer.add_special_tokens([AddedToken(name, normalized=False) for name in examples.markers])
        table = self.network.resize_token_embeddings(self.tokenizer.get_vocab_size(), mean_resizing=False)
        # A marker starts as a full stop, which the model already reads as a boundary.
        table.weight.data[known:] = table.weight.data[self.tokenizer.token_to_id(".")].clone()
        self.network.to(self.device)

    def pairs(self, query: Example, names: Sequence[str], layout: int) -> list[Pair]:
        return [(query.query[layout], self.documents[name][layout]) for name in names]

    def scores(self, pairs: list[Pair]) -> Any:
        encoded = self.tokenizer.encode_batch(pairs)
        fields = {"input_ids": "ids", "token_type_ids": "type_ids", "attention_mask": "attention_mask"}
        inputs = {
            name: torch.tensor([getattr(pair, field) for pair in encoded], device=self.device)
            for name, field in fields.items()
        }
        return self.network(**inputs).logits[:, 0]

    def ndcg(self, queries: Sequence[Example]) -> float:
        """Mean nDCG@10 of the re-ranked candidates, over both layouts."""
        self.network.eval()
        run, qrels = {}, {}
        with torch.no_grad():
            for number, query in enumerate(queries):
                for layout in range(len(query.query)):
                    pairs = self.pairs(query, query.candidates, layout)
                    scored = zip(query.candidates, self.scores(pairs).tolist() if pairs else [], strict=True)
                    run[f"{number}-{layout}"] = sorted(scored, key=lambda pair: -pair[1])
                    qrels[f"{number}-{layout}"] = query.grades
        return measure(run, qrels)["nDCG@10"]

    def save(self, out: Path) -> None:
        copy.deepcopy(self.network).half().save_pretrained(out)
        self.tokenizer.save(str(out / "tokenizer.json"))


def _epochs(
    model: _Model, queries: Sequence[Example], rate: float, epochs: int, max_steps: int | None
) -> Iterator[int]:
    """Each step raises a relevant document above near misses, in a layout drawn at random."""
    chance = random.Random(0)
    starts = range(0, len(queries), _QUERIES_PER_STEP)[:max_steps]
    steps = len(starts) * epochs
    optimiser = torch.optim.AdamW(model.network.parameters(), lr=rate, weight_decay=0.01)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    for epoch in range(1, epochs + 1):
        model.network.train()
        shuffled = chance.sample(queries, len(queries))
        for start in starts:
            for query in shuffled[start : start + _QUERIES_PER_STEP]:
                wrong = chance.sample(_wrong(query), min(_WRONG_PER_QUERY, len(_wrong(query))))
                names = [chance.choice(_right(query)), *wrong]
                scores = model.scores(model.pairs(query, names, chance.randrange(len(query.query))))
                (-scores.log_softmax(0)[0] / _QUERIES_PER_STEP).backward()
            torch.nn.utils.clip_grad_norm_(model.network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        yield epoch


def _right(query: Example) -> list[str]:
    return [name for name in query.candidates if query.grades.get(name, 0) > 0]


def _wrong(query: Example) -> list[str]:
    return [name for name in query.candidates if query.grades.get(name, 0) <= 0]
