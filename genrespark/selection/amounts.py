"""Budgets and shares as users write them."""

import re
from decimal import Decimal

from genrespark.errors import GenresparkError

_AMOUNT = re.compile(r"(\d{1,3}(?:[,_]\d{3})+|\d+|\d*\.\d+(?= ?\D)) ?([kmbt]?)")
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_SHARE = re.compile(r"\s*(.+?)\s*=\s*(\d*\.?\d+)\s*%?\s*(?:,\s*|$)")
_ROUNDING = 0.015


def parse_amount(text: str) -> int:
    """A whole number of words or tokens, such as 500k, 2M or 1.5B."""
    if match := _AMOUNT.fullmatch(text.strip().lower()):
        amount = Decimal(re.sub("[,_]", "", match[1])) * _MULTIPLES[match[2]]
        if 0 < amount < 10**16 and amount == int(amount):
            return int(amount)
    raise GenresparkError(f'"{text}" is not a budget. Write it like 80000, 500k, 2M or 1.5B.')


def parse_mix(text: str) -> dict[str, float]:
    """Shares that sum to 1 or to 100, such as howto=0.6,opinion=0.4. A lone genre has it all."""
    if text.strip() and not re.search("[=,]", text):
        return {text.strip(): 1}
    pairs = _SHARE.findall(text)
    if not pairs or _SHARE.sub("", text):
        raise GenresparkError(f'"{text}" is not a mix. Write it like howto=0.6,opinion=0.4.')
    mix = {genre: float(share) for genre, share in pairs}
    if len(mix) < len(pairs) or not all(mix.values()):
        raise GenresparkError("Name each genre once, with a share above 0.")
    total = sum(mix.values())
    if min(abs(total - 1), abs(total / 100 - 1)) > _ROUNDING:
        raise GenresparkError(f"The shares sum to {total:g}. Make them sum to 1, or to 100%.")
    return mix
