"""Diagnostics, and the exceptions and the warning that carry them. All can be pickled."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Diagnostic:
    """An error, a warning or a note. `str` gives it as MLIR's tools write it."""

    severity: str
    message: str
    file: str | None
    line: int | None
    column: int | None
    """From 1, in bytes."""
    notes: list["Diagnostic"]
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


class Error(Exception):
    """The IR, a pipeline or a call is wrong, a pass has failed, or a tool is missing."""

    def __init__(self, diagnostics: list[Diagnostic] | str) -> None:
        if isinstance(diagnostics, str):
            diagnostics = [Diagnostic("error", diagnostics, None, None, None, [], diagnostics)]
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class Fault(Error):
    """The simulator has found a fault. `kind` is its name in docs/simulator.md, such as `race`."""

    def __init__(self, diagnostics: list[Diagnostic], kind: str) -> None:
        super().__init__(diagnostics)
        self.args = (diagnostics, kind)
        self.kind = kind


class DriverError(Error):
    """The GPU's driver is missing, or has refused."""


class DiagnosticWarning(UserWarning):
    """A warning of a pass, a check, a tool or the simulator."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


for _class in (Diagnostic, Error, Fault, DriverError, DiagnosticWarning):
    _class.__module__ = "gpuir"
