"""A small recurrent language model."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_sequence

_START, _UNKNOWN = 0, 1
_VOCABULARY = 3000
_WIDTH = 96
_BATCH = 64
_EPOCHS = 2
_RATE = 0.005


class RecurrentModel(nn.Module):
    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        """Fits it. No sentence may be empty."""
        super().__init__()
        common = Counter(word for words in sentences for word in words).most_common(_VOCABULARY)
        self._ids = {word: at for at, (word, _) in enumerate(common, _UNKNOWN + 1)}
        size = len(self._ids) + 2
        torch.manual_seed(0)
        self.embedding, self.output = nn.Embedding(size, _WIDTH), nn.Linear(_WIDTH, size)
        self.memory = nn.GRU(_WIDTH, _WIDTH)
        optimiser = torch.optim.Adam(self.parameters(), _RATE)
        for _ in range(_EPOCHS):
            for batch in torch.split(torch.randperm(len(sentences)), _BATCH):
                optimiser.zero_grad()
                self([sentences[at] for at in batch.tolist()]).mean().backward()
                optimiser.step()

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """The surprise at each word, in order of position."""
        rows = [[_START, *(self._ids.get(word, _UNKNOWN) for word in its)] for its in sentences]
        pairs = pack_sequence([torch.tensor(row).unfold(0, 2, 1) for row in rows], False)
        before, words = pairs.data.T
        states, _ = self.memory(pairs._replace(data=self.embedding(before)))
        return cross_entropy(self.output(states.data), words, reduction="none")

    def log_probabilities(self, words: Sequence[str]) -> list[float]:
        with torch.inference_mode():
            scores: list[float] = (-self([words])).tolist()
        return scores
