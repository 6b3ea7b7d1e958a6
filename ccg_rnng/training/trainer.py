"""One epoch after another, with all the state that exact resumption needs."""

from copy import deepcopy
from dataclasses import dataclass, field
from math import ceil, inf
from time import perf_counter
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn
from tqdm import tqdm

from ccg_rnng.arrays import Ints, ranges
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.nn.hardware import uses_bfloat16
from ccg_rnng.nn.kernels.rows import to_device
from ccg_rnng.nn.model import Model
from ccg_rnng.nn.planning import Examples
from ccg_rnng.nn.proposal import PROPOSAL_PARTS
from ccg_rnng.nn.teacher_forcing import TeacherForcing
from ccg_rnng.parallel.process_group import ProcessGroup
from ccg_rnng.training.batches import bucketed, in_order, shuffled
from ccg_rnng.training.optimizer import Optimizer
from ccg_rnng.training.rivals import contest_of

_WARM_UP_STEPS = 40
_MAX_GRADIENT_NORM = 5.0
_AVERAGING_POWER = 9
_DEV_BATCH = 128


@dataclass
class Progress:
    metrics: list[dict[str, Any]] = field(default_factory=list)
    steps: int = 0
    best_epoch: int = 0
    best_error: float = inf
    setbacks: int = 0
    """How many epochs have failed to improve on dev; each halves the learning rate."""
    setbacks_in_a_row: int = 0

    @property
    def epochs(self) -> int:
        return len(self.metrics)


class Trainer:
    def __init__(self, model: Model, device: torch.device, group: ProcessGroup) -> None:
        self._model, network = model, model.network
        self.settings = settings = network.settings
        average = deepcopy(network).requires_grad_(False) if settings.averaging else network
        self.network, self.average = network.to(device), average.to(device)
        """The running average of the weights, which is what dev scores and what is saved."""
        self.progress = Progress()
        self._group, self._device = group, device
        self._bfloat16 = uses_bfloat16(settings, device)
        if network.pretrained:
            dtype = torch.bfloat16 if self._bfloat16 else torch.float32
            network.pretrained.prepare_for_training(settings.frozen_layers, dtype)

        if settings.proposal_only:
            for name, weight in network.named_parameters():
                weight.requires_grad_(name.split(".")[0] in PROPOSAL_PARTS)

        self.optimizer = Optimizer(network)
        self._teacher_forcing: nn.Module = TeacherForcing(network)
        if group.size > 1:
            self._teacher_forcing = nn.parallel.DistributedDataParallel(
                self._teacher_forcing, find_unused_parameters=True
            )

    def is_done(self, sentences: int) -> bool:
        settings, progress = self.settings, self.progress
        if settings.patience and progress.setbacks_in_a_row >= settings.patience:
            return True
        needed = ceil(settings.min_steps / ceil(sentences / settings.batch_size))
        return progress.epochs >= max(settings.epochs, needed)

    def run_epoch(self, train: Examples, dev: Examples) -> dict[str, Any]:
        progress, sentences = self.progress, len(train.text.lengths)
        started = perf_counter()
        train_loss = self._train(train)
        seconds = perf_counter() - started
        dev_loss, accuracy = self.score(dev)
        progress.metrics.append(
            {
                "epoch": progress.epochs + 1,
                "train_loss": train_loss,
                "dev_loss": dev_loss,
                "dev_action_accuracy": accuracy,
                "seconds": seconds,
                "sentences_per_second": sentences / seconds,
            }
        )
        # A classifier's loss turns up from overconfidence while its choices still improve,
        # so there the loss only breaks ties.
        error = dev_loss if self.settings.generative else 100 - accuracy + 1e-6 * dev_loss
        if error < progress.best_error:
            progress.best_epoch, progress.best_error = progress.epochs, error
            progress.setbacks_in_a_row = 0
        elif self.settings.patience and progress.steps > _WARM_UP_STEPS:
            progress.setbacks += 1
            progress.setbacks_in_a_row += 1
        return progress.metrics[-1]

    @torch.no_grad()
    def score(self, examples: Examples) -> tuple[float, float]:
        """Nats for each word, and the share of actions chosen rightly given the gold history."""
        teacher_forcing, traces = TeacherForcing(self.average).eval(), examples.traces
        sentences = np.flatnonzero(traces.complete)
        loss = right = 0.0
        for batch in in_order(sentences, _DEV_BATCH)[self._group.rank :: self._group.size]:
            scores = teacher_forcing(examples, batch, with_argmax=True)
            joint = scores.actions.sum() + scores.words.sum()
            loss -= float(scores.proposal.sum() if self.settings.proposal_only else joint)
            gold = traces.actions.values[ranges(traces.actions.starts[batch], traces.legal[batch])]
            right += (scores.argmax.cpu().numpy() == gold).sum()
        loss, right = np.sum(self._group.gather((loss, right)), axis=0).tolist()
        self._require_finite(loss)
        words, actions = examples.text.lengths[sentences].sum(), traces.legal[sentences].sum()
        return loss / int(words), 100 * right / int(actions)

    def _train(self, examples: Examples) -> float:
        settings, group, lengths = self.settings, self._group, examples.text.lengths
        # Each epoch has seeds of its own, so a checkpoint need hold no generator's state.
        random = np.random.default_rng([settings.seed, self.progress.epochs])
        torch.manual_seed(int(random.integers(1 << 62)) + group.rank)
        self._teacher_forcing.train()
        usual_words = float(lengths.mean()) * settings.batch_size
        batches = (bucketed if settings.bucketed else shuffled)(
            lengths, settings.batch_size, random
        )
        total = 0.0
        title, hidden = (
            f"epoch {self.progress.epochs + 1}",
            None if group.is_first else True,
        )
        with tqdm(total=len(lengths), desc=title, unit="sent", leave=False, disable=hidden) as bar:
            for batch in batches:
                # A process left with no sentence must still take part, so it weighs one at zero.
                own = batch[group.rank :: group.size]
                losses = self._losses(examples, own if len(own) else batch[:1])
                loss, auxiliary_loss = (each * bool(len(own)) for each in losses)
                ((loss + auxiliary_loss) * group.size / usual_words).backward()
                self._update()
                total += loss.item()
                bar.update(len(batch))
        return sum(group.gather(total)) / int(lengths.sum())

    def _losses(self, examples: Examples, sentences: Ints) -> tuple[Tensor, Tensor]:
        """The gold trees' negative log-probability, and all else that is minimised with it."""
        contest = None
        if self.settings.rivals:
            self.network.eval()
            contest = contest_of(self._model, examples, sentences)
            examples, sentences = contest.examples, np.arange(len(sentences))
            self.network.train()
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bfloat16):
            scores = self._teacher_forcing(examples, sentences)
        if self.settings.proposal_only:
            return -scores.proposal.sum(), scores.tagging
        if not contest:
            return -(
                scores.actions.sum() + scores.words.sum()
            ), scores.tagging - scores.proposal.sum()
        log_probs, is_gold = (
            scores.actions + scores.words,
            to_device(contest.is_gold, scores.actions),
        )
        against_rivals = self.settings.rivals * contest.loss(log_probs)
        return -log_probs[is_gold].sum(), against_rivals - scores.proposal[is_gold].sum()

    def _update(self) -> None:
        progress, weights = self.progress, [w for w in self.network.parameters() if w.requires_grad]
        norm = nn.utils.get_total_norm([w.grad for w in weights if w.grad is not None]).item()
        self._require_finite(norm)
        if norm > _MAX_GRADIENT_NORM:
            nn.utils.clip_grad_norm_(weights, _MAX_GRADIENT_NORM)
        progress.steps += 1
        self.optimizer.step(min(progress.steps / _WARM_UP_STEPS, 1) * 0.5**progress.setbacks)
        if self.average is not self.network:
            # This average looks back over the last tenth or so of training, however long that is.
            share = _AVERAGING_POWER / (progress.steps + _AVERAGING_POWER - 1)
            pairs = zip(self.average.parameters(), self.network.parameters(), strict=True)
            averages: list[Tensor] = [average for average, weight in pairs if weight.requires_grad]
            get_ema_multi_avg_fn(1 - share)(averages, weights, None)

    def _require_finite(self, value: float) -> None:
        if not np.isfinite(value):
            raise CcgRnngError(
                f"the loss is no longer finite in epoch {self.progress.epochs + 1}; what earlier "
                "epochs saved is unharmed. Try a lower learning_rate, or --precision fp32"
            )
