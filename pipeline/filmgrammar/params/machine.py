"""The `machine` section: what changes speed and no result, so that no stage depends on it."""

from pydantic import Field

from filmgrammar.params.section import Section


class MachineParams(Section):
    workers: int | None = Field(default=None, ge=0, le=256)  # loaders for each device
