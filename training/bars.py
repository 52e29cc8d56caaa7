"""Trains the bar line model, and writes its weights into the package.

    python -m training.bars FOLDER...

Every MIDI file under the folders is used, except the validation split of bars_data.py.
Each folder, and the generated pieces, get a share that goes with the square root of their length.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tracker.importers.arrays import Singles
from tracker.importers.timing.bar_model import DILATIONS, WEIGHTS_FILE, forward
from training.bars_data import MARGIN, Piece, example, pieces
from training.bars_generated import generated_piece

CHANNELS = 32
GENERATED = 600  # pieces
STEPS_A_BATCH, CROP = 6144, 512
VARIATIONS = 6000  # stretches kept at a time, and renewed as training goes on
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 0.05
LOSS_WEIGHTS = np.array([1, 0.3, 0.03], np.float32)  # for each of StepScores

Weights = dict[str, Singles]


def initial_weights(features: int, random: np.random.Generator) -> Weights:
    layers = len(DILATIONS)
    weights = {
        "input": random.normal(0, features**-0.5, (features, CHANNELS)),
        "input_bias": np.zeros(CHANNELS),
        "taps": random.normal(0, 0.4 * (3 * CHANNELS) ** -0.5, (layers, 3, CHANNELS, CHANNELS)),
        "biases": np.zeros((layers, CHANNELS)),
        "output": random.normal(0, 0.02, (CHANNELS, len(LOSS_WEIGHTS))),
        "output_bias": np.array([-2.7, -1.1, 2.0]),
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def gradients(weights: Weights, features: Singles, targets: Singles) -> tuple[float, Weights]:
    """The cross-entropy, and its slope for each weight."""
    trace: list[Singles] = []
    outputs = forward(weights, features, trace)
    counted = np.tile(LOSS_WEIGHTS / len(targets), (len(targets), 1))
    counted[:, :2] *= targets[:, 2:]  # at a wrong tempo, only the tempo is asked for
    # Nothing is asked far from any note.
    counted *= np.convolve(features[:, 0], np.ones(MARGIN + 1), "same")[:, None] > 0
    loss = float((counted * (np.logaddexp(0, outputs) - targets * outputs)).sum())
    error = counted * ((1 + np.tanh(outputs / 2)) / 2 - targets)
    slopes = {name: np.empty_like(values) for name, values in weights.items()}
    slopes["output"], slopes["output_bias"] = trace.pop().T @ error, error.sum(0)
    back = error @ weights["output"].T
    for layer, dilation in reversed(list(enumerate(DILATIONS))):
        error, state, taps = back * (trace.pop() > 0), trace.pop(), weights["taps"][layer]
        early, late = slice(None, -dilation), slice(dilation, None)
        slopes["biases"][layer] = error.sum(0)
        slopes["taps"][layer] = (
            state[early].T @ error[late],
            state.T @ error,
            state[late].T @ error[early],
        )
        back += error @ taps[1].T
        back[early] += error[late] @ taps[0].T
        back[late] += error[early] @ taps[2].T
    error = back * (state > 0)
    slopes["input"], slopes["input_bias"] = features.T @ error, error.sum(0)
    return loss, slopes


def batches(
    collections: Sequence[Sequence[Piece]], random: np.random.Generator
) -> Iterator[tuple[Singles, Singles]]:
    """Stretches of several pieces, end to end."""
    sizes = np.sqrt([sum(piece.notes.start.max() for piece in each) for each in collections])
    stock: list[Singles] = []
    while True:
        for _ in range(2 if stock else 200):
            collection = collections[random.choice(len(sizes), p=sizes / sizes.sum())]
            table = np.hstack(example(collection[random.integers(len(collection))], random))
            stock += np.array_split(table, -(-len(table) // CROP))
        del stock[:-VARIATIONS]
        chosen: list[Singles] = []
        while sum(map(len, chosen)) < STEPS_A_BATCH:
            chosen.append(stock[random.integers(len(stock))])
        table = np.concatenate(chosen)
        yield np.ascontiguousarray(table[:, : -len(LOSS_WEIGHTS)]), table[:, -len(LOSS_WEIGHTS) :]


def train(collections: Sequence[Sequence[Piece]], updates: int, seed: int) -> Weights:
    """AdamW, with a learning rate that warms up and then falls to nothing."""
    random = np.random.default_rng(seed)
    source = batches(collections, random)
    weights = initial_weights(next(source)[0].shape[1], random)
    means = {name: np.zeros_like(values) for name, values in weights.items()}
    squares = {name: np.zeros_like(values) for name, values in weights.items()}
    losses = []
    for update in range(1, updates + 1):
        loss, slopes = gradients(weights, *next(source))
        rate = LEARNING_RATE * min(update / 100, 1) * (1 - update / (updates + 1))
        for name, slope in slopes.items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            spread = np.sqrt(squares[name] / (1 - 0.99**update)) + 1e-8
            weights[name] -= rate * (means[name] / spread + WEIGHT_DECAY * weights[name])
        losses.append(loss)
        if update % 500 == 0:
            print(f"update {update}: loss {np.mean(losses[-500:]):.4f}", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--updates", type=int, default=9000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()
    collections = [list(pieces(folder)) for folder in arguments.folders]
    random = np.random.default_rng(arguments.seed)
    collections.append([generated_piece(random) for _ in range(GENERATED)])
    print("pieces:", *map(len, collections), flush=True)
    weights = train(collections, arguments.updates, arguments.seed)
    halves = {name: values.astype(np.float16) for name, values in weights.items()}
    np.savez_compressed(arguments.output, allow_pickle=False, **halves)


if __name__ == "__main__":
    main()
