"""A Cortex-M4 cycle model: Unicorn runs the code, and timing rules put a cost on it."""

from tinygauss.model.chip import ModelError
from tinygauss.model.machine import CallResult, Machine
from tinygauss.model.profile import CycleProfile, FunctionCost, InstructionCost

__all__ = ["CallResult", "CycleProfile", "FunctionCost", "InstructionCost", "Machine", "ModelError"]
