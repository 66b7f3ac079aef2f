"""Passes and patterns that are written in Python."""

from collections.abc import Callable, Mapping

from . import _native
from ._native import Operation

Option = bool | int | float | str
Function = Callable[..., object]

# As a pipeline spells them.
TRUTHS = dict.fromkeys(["", "1", "true", "True", "TRUE"], True) | dict.fromkeys(["0", "false", "False", "FALSE"], False)


def typed(function: Function, defaults: Mapping[str, Option]) -> Function:
    """Gives the function each option as a keyword, in the type of its default."""

    def value(op: Operation, name: str, text: str) -> Option:
        kind = type(defaults[name])
        try:
            return TRUTHS[text] if kind is bool else kind(text)
        except (KeyError, ValueError):
            raise op.error(f"is given '{text}' for the option '{name}', which is no {kind.__name__}") from None

    def call(op: Operation, /, **texts: str) -> None:
        function(op, **{name.replace("-", "_"): value(op, name, text) for name, text in texts.items()})

    return call


def declared(defaults: Mapping[str, Option]) -> list[tuple[str, str]]:
    return [(name, str(default)) for name, default in defaults.items()]


def register_pass(
    name: str, function: Function, *, on: str | None = None, options: Mapping[str, Option] | None = None
) -> None:
    """Lets pipelines name `function(op, **options)`, in the place of an earlier pass of that name.

    It may change what is inside the op, and the op's attributes. What it is given is good until it returns, and what it
    raises comes out of `Module.run`. `on` restricts it to ops of one name, and `options` holds the defaults.
    """
    defaults = dict(options or {})
    _native.register_pass(name, typed(function, defaults), on, declared(defaults))


def register_patterns(
    name: str, patterns: Mapping[str, Function], *, on: str | None = None, options: Mapping[str, Option] | None = None
) -> None:
    """The same for a pass that calls each function on the ops of its name, until none changes anything.

    To decline, a function just returns. Meanwhile ops are folded, and dead ones are erased.
    """
    defaults = dict(options or {})
    rows = [(op, typed(function, defaults)) for op, function in patterns.items()]
    _native.register_patterns(name, rows, on, declared(defaults))
