"""Price files: what each model costs, in US dollars per million tokens."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath, read_json, read_toml

EXAMPLE = 'Write a table for each model, in USD per million tokens:\n["my-model"]\ninput = 10\noutput = 50'


class BadPrices(UserError):
    """A price file is not a list of models and prices."""


@dataclass(frozen=True)
class Price:
    input: float
    cached: float
    output: float


@dataclass(frozen=True)
class Prices:
    models: dict[str, Price] = field(default_factory=dict)

    def of(self, model: str | None) -> Price | None:
        """The entry for this model or a dated release of it, with or without its vendor; else `*`."""
        names = [model, model.rpartition("/")[2]] if model else []
        fitting = [key for key in self.models for name in names if _is_release(name, key)]
        return self.models.get(max(fitting, key=len, default="*"))

    def cost(
        self,
        model: str | None,
        input_tokens: int | None,
        cached_tokens: int | None,
        output_tokens: int | None,
        logged: float | None = None,
    ) -> float | None:
        """At this list's price if it has one and the tokens are known, else as logged.

        `input_tokens` includes the cached ones.
        """
        price = self.of(model)
        if price is None or input_tokens is None or (output_tokens is None and price.output):
            return logged
        cached = min(cached_tokens or 0, input_tokens)
        fresh = input_tokens - cached
        return (fresh * price.input + cached * price.cached + (output_tokens or 0) * price.output) / 1e6


def _is_release(name: str, key: str) -> bool:
    # `gpt-5-mini` and `gpt-5.6` are not priced as `gpt-5`, but `gpt-5-20260917` is.
    suffix = name.removeprefix(key)
    dated = suffix[:1] in "-@:" and ((suffix[1:5].isdigit() and len(suffix) > 4) or suffix[1:] == "latest")
    return name == key or (name.startswith(key) and dated)


def as_prices(prices: StrPath | Prices | None) -> Prices:
    """Passes `Prices` through, reads a path, and gives an empty list for None."""
    if prices is None:
        return Prices()
    return prices if isinstance(prices, Prices) else read_prices(prices)


def read_prices(path: StrPath) -> Prices:
    """Reads TOML, or JSON of the same shape if the name ends in `.json`."""
    file = Path(path)
    document = read_json(file) if file.suffix.lower() == ".json" else read_toml(file)
    if not isinstance(document, dict) or not document:
        raise BadPrices(f"{file.name} names no model. {EXAMPLE}")
    return Prices({model: _price(f"{file.name}, {model}", entry) for model, entry in document.items()})


def _price(where: str, entry: Any) -> Price:
    if not isinstance(entry, dict):
        raise BadPrices(f"{where}: this is not a table. {EXAMPLE}")
    for key, value in entry.items():
        if isinstance(value, dict):
            raise BadPrices(f"{where}: a dot splits this name. Put the model's name in quotes.")
        if key not in ("input", "cached", "output"):
            raise BadPrices(f"{where}: unknown key {key!r}. The keys are input, cached and output.")
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise BadPrices(f"{where}: {key} is {value!r}. Write a number of dollars, zero or more.")
    if missing := [key for key in ("input", "output") if key not in entry]:
        raise BadPrices(f"{where}: no {' or '.join(missing)} price. {EXAMPLE}")
    return Price(entry["input"], entry["cached" if "cached" in entry else "input"], entry["output"])
