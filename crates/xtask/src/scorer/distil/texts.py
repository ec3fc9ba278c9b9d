"""Reads prompts, written examples and plain text, cut into sentences as the scorer cuts them."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[5]
DATA = ROOT / "crates/habitual-core/data/scorer"


class Token(NamedTuple):
    keys: tuple[int | None, ...]  # the word, its start and its end
    classes: int


class Span(NamedTuple):
    start: int  # in tokens
    end: int
    text: str


class Sentence(NamedTuple):
    text: str
    tokens: tuple[Token, ...]
    spans: tuple[Span, ...]
    log_odds: float  # of its best span, by the shipped weights


@dataclass
class Text:
    text: str
    author: str  # empty for a written example
    label: str = "none"
    kind: str = ""
    clause: str = ""
    sentences: tuple[Sentence, ...] = ()


@cache
def _shared(token: Token) -> Token:
    """One object for all equal tokens, of which there are millions."""
    return token


def _sentences(line: bytes) -> Iterator[Sentence]:
    for row in json.loads(line):
        tokens = tuple(_shared(Token(tuple(keys), classes)) for keys, classes in row["tokens"])
        yield Sentence(row["text"], tokens, tuple(Span(*span) for span in row["spans"]), row["log_odds"])


def cut(texts: Iterable[Text]) -> list[Text]:
    """Gives each text its sentences, and drops one that has none."""
    texts = list(texts)
    with tempfile.TemporaryFile() as answer:
        lines = "".join(json.dumps(text.text) + "\n" for text in texts).encode()
        subprocess.run(["cargo", "xtask", "sentences"], cwd=ROOT, input=lines, stdout=answer, check=True)
        answer.seek(0)
        for text, line in zip(texts, answer, strict=True):
            text.sentences = tuple(_sentences(line))
    return [text for text in texts if text.sentences]


def from_json_lines(path: Path) -> list[Text]:
    with path.open(encoding="utf-8-sig") as lines:
        rows = (json.loads(line) for line in lines if line.strip())
        return cut(Text(**{key: row[key] for key in Text.__annotations__ if row.get(key)}) for row in rows)


def written() -> list[Text]:
    """Without the forms, whose blanks mean nothing to a language model."""
    return cut(
        Text(line.partition("\t")[2], "", line.partition("\t")[0], path.parent.name)
        for path in sorted(DATA.glob("examples/*/*.tsv"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.startswith(("rule\t", "none\t")) and path.parent.name != "forms"
    )
