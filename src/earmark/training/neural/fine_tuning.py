"""Fine-tuning the encoder on text, for a given number of minutes, with checkpoints."""

import logging
from collections.abc import Sequence
from pathlib import Path
from time import monotonic

import torch
from torch import Tensor
from torch.nn import functional

from earmark.punctuation.neural.pieces import Splitter
from earmark.training.neural.encoder import FROZEN_LAYERS, Encoder
from earmark.training.neural.windows import IGNORED, Source, Windows

log = logging.getLogger(__name__)

LENGTHS = (94, 126, 62, 94, 30, 94, 126, 62)  # the short ones teach it to decide with little right context
PIECES_A_STEP = 2048
PEAK_RATE, OUTPUT_RATE, LAYER_DECAY, WARM_UP = 8e-5, 6e-4, 0.93, 0.025
TIMING_RATE = 1.5e-3
COOL_DOWN = 0.8  # the last share of the run, over which the rates fall to nothing
LIST_WEIGHT, CASE_WEIGHT = 0.3, 0.5  # in the loss, beside the marks
CHECKPOINT_SECONDS = 480


def fine_tune(model: Encoder, splitter: Splitter, sources: Sequence[Source], minutes: float, checkpoint: Path) -> None:
    """Train in place. The learning rate follows the clock, so the run ends on time and resumes where it stopped."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model.to(device)
    optimizer = _optimizer(model)
    trained = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    step, spent = 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        step, spent = saved["step"], saved["seconds"]
    windows = Windows(sources, splitter, seed=step)
    began, saved_at, losses = monotonic() - spent, spent, []
    while spent < 60 * minutes:
        done = spent / (60 * minutes)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(done / WARM_UP + 0.01, 1.0, (1 - done) / COOL_DOWN)
        length = LENGTHS[step % len(LENGTHS)]
        ids, timing, labels = windows.batch(PIECES_A_STEP // (length + 2), length)
        with torch.autocast(device, torch.bfloat16):
            marks, cases = model(torch.from_numpy(ids), torch.from_numpy(timing))
        loss = _loss(marks, cases, torch.from_numpy(labels).to(device))
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        step, spent = step + 1, monotonic() - began
        losses.append(loss.item())
        if step % 40 == 0:
            log.info("minute %.1f of %g, step %d, loss %.4f", spent / 60, minutes, step, sum(losses) / len(losses))
            losses.clear()
        if spent - saved_at > CHECKPOINT_SECONDS or spent >= 60 * minutes:
            state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": step, "seconds": spent}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved_at = spent
    model.cpu()


def _optimizer(model: Encoder) -> torch.optim.Optimizer:
    model.norm.requires_grad_(False)
    model.layers[:FROZEN_LAYERS].requires_grad_(False)
    groups = [{"params": [*model.marks.parameters(), *model.cases.parameters()], "peak": OUTPUT_RATE}]
    if model.hearing:
        groups.append({"params": list(model.hearing.parameters()), "peak": TIMING_RATE})
    for depth, layer in enumerate(reversed(model.layers[FROZEN_LAYERS:])):
        groups.append({"params": list(layer.parameters()), "peak": PEAK_RATE * LAYER_DECAY**depth})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)


def _loss(marks: Tensor, cases: Tensor, labels: Tensor) -> Tensor:
    mark, listed, case = labels.flatten(0, 1).unbind(1)
    marks, cases, commas = marks.flatten(0, 1), cases.flatten(0, 1), listed != IGNORED
    total = (
        functional.cross_entropy(marks[:, :4], mark, reduction="sum")
        + LIST_WEIGHT
        * functional.binary_cross_entropy_with_logits(marks[commas, 4], listed[commas].float(), reduction="sum")
        + CASE_WEIGHT * functional.cross_entropy(cases, case, reduction="sum")
    )
    return total / (mark != IGNORED).sum()
