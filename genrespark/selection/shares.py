"""The shares of a mix of genres, as users write them."""

import re

from genrespark.errors import GenresparkError

_SHARE = re.compile(r"\s*(.+?)\s*=\s*(\d*\.?\d+)\s*%?\s*(?:,\s*|$)")
_ROUNDING = 0.015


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
