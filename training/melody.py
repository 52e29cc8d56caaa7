"""Trains the melody model, and writes its weights into the package.

    python -m training.melody --pop FOLDER [--bands FOLDER] [--scores FOLDER] [--tunes FOLDER]

Each folder holds MIDI files in which a track is named as the melody. One file in five is left out
for validation. The same folders, seed and versions give the same weights.
"""

import argparse
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tracker.importers.arrange.melody_model import WEIGHTS
from training.melody_examples import draw
from training.melody_songs import Labelled, training_songs

KINDS = {
    "pop": "piano arrangements, such as POP909",
    "bands": "full bands",
    "scores": "classical ensembles",
    "tunes": "melodies with no accompaniment",
}
_WINDOW, _BATCH = 160, 16  # notes; windows
_NOTES_A_DRAW = 400_000
_INPUT, _HIDDEN, _HEAD = 96, 64, 48
_LEARNING_RATE, _WEIGHT_DECAY = 5e-3, 0.05
_OUTPUT_WEIGHTS = (1.0, 0.4)


class Network(nn.Module):
    """tracker.importers.arrange.melody_model does the same in numpy."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.input = nn.Linear(features, _INPUT)
        self.first = nn.LSTM(_INPUT, _HIDDEN, batch_first=True, bidirectional=True)
        self.second = nn.LSTM(2 * _HIDDEN, _HIDDEN, batch_first=True, bidirectional=True)
        self.head = nn.Linear(_INPUT + 2 * _HIDDEN, _HEAD)
        self.output = nn.Linear(_HEAD, 2)

    def forward(self, features: Tensor) -> Tensor:
        notes = self.input(features).relu()
        context = self.first(notes)[0]
        context = context + self.second(context)[0]
        return self.output(self.head(torch.cat((notes, context), -1)).relu())


def _batches(songs: Mapping[str, Sequence[Labelled]], seed: int) -> Iterator[list[Tensor]]:
    random = np.random.default_rng(seed)
    while True:
        drawn = draw(songs, _NOTES_A_DRAW, random)
        count = len(drawn.features) // _WINDOW
        windows = [each[: count * _WINDOW].reshape(count, _WINDOW, -1) for each in drawn]
        for batch in random.permutation(count)[: count - count % _BATCH].reshape(-1, _BATCH):
            yield [torch.from_numpy(each[batch]) for each in windows]


def train(songs: Mapping[str, Sequence[Labelled]], steps: int, seed: int) -> Network:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    batches = _batches(songs, seed)
    network = Network(next(batches)[0].shape[-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, steps, pct_start=0.05, anneal_strategy="linear"
    )
    losses = []
    for step, (features, targets, weights) in zip(range(1, steps + 1), batches, strict=False):
        weights = weights * torch.tensor(_OUTPUT_WEIGHTS)
        loss = nn.functional.binary_cross_entropy_with_logits(network(features), targets, weights)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 200 == 0:
            seconds = time.process_time()
            print(f"step {step}: loss {np.mean(losses[-200:]):.4f}, {seconds:.0f} s", flush=True)
    return network


def save(network: Network, path: Path) -> None:
    weights = {name: each.numpy().astype(np.float16) for name, each in network.state_dict().items()}
    np.savez_compressed(path, **weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for kind, holds in KINDS.items():
        parser.add_argument(f"--{kind}", type=Path, required=kind == "pop", help=holds)
    parser.add_argument("--steps", type=int, default=8_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = vars(parser.parse_args())
    songs = {kind: training_songs(arguments[kind]) if arguments[kind] else [] for kind in KINDS}
    print(", ".join(f"{kind}: {len(found)} files" for kind, found in songs.items()))
    if not songs["pop"]:
        parser.error(f"no MIDI file under {arguments['pop']} has a track named as the melody")
    save(train(songs, arguments["steps"], arguments["seed"]), arguments["output"])


if __name__ == "__main__":
    main()
