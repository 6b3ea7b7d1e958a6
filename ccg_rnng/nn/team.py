"""The processes that `torchrun` started, or this one alone."""

import atexit
import os
from dataclasses import dataclass
from importlib import import_module
from typing import TypeVar

import torch
from torch import distributed

Value = TypeVar("Value")


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1

    @staticmethod
    def join(device: torch.device) -> "Team":
        if int(os.environ.get("WORLD_SIZE", 1)) == 1:
            return Team()
        if device.type == "cuda" and device.index is None:
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        if not distributed.is_initialized():
            # Imported later, it would hold the group in its default arguments. The group's threads
            # would then outlive Python, and now and then abort a finished run.
            import_module("torch.distributed.nn")
            distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
            atexit.register(distributed.destroy_process_group)
        return Team(distributed.get_rank(), distributed.get_world_size())

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def gather(self, value: Value) -> list[Value]:
        """Every member's value, by rank."""
        values = [value] * self.size
        if self.size > 1:
            distributed.all_gather_object(values, value)
        return values
