"""Fine-tunes a multilingual language model to tell rules, and has it judge sentences."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import torch
from optimise import batches, descend
from texts import Sentence, Text
from transformers import AutoModel, AutoTokenizer

MODEL = "FacebookAI/xlm-roberta-base"
LAYERS, FROZEN_LAYERS, MAX_PIECES, EPOCHS = 10, 3, 72, 3
# How much of each written set an epoch draws.
WRITTEN_SHARES = {"clear": 0.5, "routine": 0.5, "varied": 0.6, "indirect": 0.35}


class Example(NamedTuple):
    sentence: Sentence
    target: float
    weight: float


def _epoch(texts: list[Text]) -> Iterator[Example]:
    """Real rules are drawn up to three times, and plain sentences seldom, since the teacher is slow to train."""
    counts = Counter((text.author, text.label == "rule") for text in texts)
    for text in texts:
        is_rule = text.label == "rule"
        marked = [it for it in text.sentences if text.clause and (text.clause in it.text or it.text in text.clause)]
        best = max(marked or text.sentences, key=lambda sentence: sentence.log_odds)
        share = min(1, (10 if is_rule else 400) / counts[text.author, is_rule])
        if not text.author:
            if random.random() < WRITTEN_SHARES[text.kind]:
                yield Example(best, (0.9 if text.kind == "clear" else 0.8) * is_rule, 0.6)
        elif is_rule:
            yield from [Example(best, 1.0, 1.5)] * int(3 * share + random.random())
        elif text.label == "maybe":
            yield Example(best, 0.55, 1.5)
        else:
            for sentence in text.sentences:
                if random.random() < share * (0.7 if sentence.log_odds > -2.5 else 0.3):
                    yield Example(sentence, 0.0, 1.0)


class Teacher:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.body = AutoModel.from_pretrained(
            MODEL,
            num_hidden_layers=LAYERS,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            add_pooling_layer=False,
        )
        self.body.embeddings.requires_grad_(False)
        self.body.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        self.head = torch.nn.Linear(self.body.config.hidden_size, 1)
        torch.nn.init.zeros_(self.head.weight)
        torch.nn.init.constant_(self.head.bias, -2.0)

    def _pieces(self, sentence: Sentence) -> int:
        return min(MAX_PIECES, len(self.tokenizer.tokenize(sentence.text)) + 2)

    def _describe(self, sentences: list[Sentence]) -> list[torch.Tensor]:
        """For each sentence, the mean hidden state of each span."""
        texts = [sentence.text for sentence in sentences]
        pieces = self.tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=MAX_PIECES,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = pieces.pop("offset_mapping")
        with torch.autocast("cpu", torch.bfloat16):
            hidden = self.body(**pieces).last_hidden_state.float()
        described = []
        for sentence, places, real, states in zip(sentences, offsets, pieces["attention_mask"], hidden, strict=True):
            starts = torch.tensor([[sentence.text.find(span.text)] for span in sentence.spans])
            ends = starts + torch.tensor([[len(span.text)] for span in sentence.spans])
            inside = (places[:, 1] > starts) & (places[:, 0] < ends)
            # A span beyond the last piece gets the whole sentence's state.
            inside = torch.where(inside.any(1, keepdim=True), inside, real).float()
            described.append(inside @ states / inside.sum(1, keepdim=True))
        return described

    def train(self, texts: list[Text]) -> None:
        def loss(batch: list[Example]) -> torch.Tensor:
            sentences, targets, weights = zip(*batch, strict=True)
            # A soft maximum: the best span answers for the label.
            best = torch.cat([(2 * self.head(spans)).logsumexp(0) / 2 for spans in self._describe(list(sentences))])
            return torch.nn.functional.binary_cross_entropy_with_logits(
                best, torch.tensor(targets), torch.tensor(weights)
            )

        epochs = [batches(list(_epoch(texts)), lambda it: self._pieces(it.sentence) + 6, 640) for _ in range(EPOCHS)]
        body = [weights for weights in self.body.parameters() if weights.requires_grad]
        optimiser = torch.optim.AdamW([{"params": body, "lr": 4e-5}, {"params": self.head.parameters()}], fused=True)
        descend(optimiser, [batch for epoch in epochs for batch in epoch], loss)

    def judge(self, sentences: list[Sentence]) -> list[torch.Tensor]:
        """For each sentence and span, the log odds and then the hidden state."""
        self.body.to(torch.bfloat16)
        judged = {}
        with torch.no_grad():
            for batch in batches(sentences, self._pieces, 1536):
                for sentence, states in zip(batch, self._describe(batch), strict=True):
                    judged[sentence.text] = torch.cat([self.head(states), states], 1).half()
        return [judged[sentence.text] for sentence in sentences]
