"""Installed fonts for the scripts that matplotlib's own lacks."""

from contextlib import suppress
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text


def add_fallbacks(figure: Figure) -> None:
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            own = get_font(findfont(text.get_fontproperties()))
            drawn = text.get_text().replace("\n", "")
            lacking = [each for each in drawn if not own.get_char_index(ord(each))]
            others = dict.fromkeys(filter(None, map(_family_with, lacking)))
            text.set_fontfamily([*text.get_fontfamily(), *others])


@cache
def _family_with(character: str) -> str | None:
    """The font "Last Resort" has a box for every character."""
    for font in _regular_fonts():
        if "Last Resort" not in font.name and get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return None


@cache
def _regular_fonts() -> list[FontEntry]:
    """Sans-serif ones first. matplotlib's own list lacks those installed since its first run."""
    for path in sorted(set(findSystemFonts()) - {each.fname for each in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # it cannot use every font
            fontManager.addfont(path)
    regular = (each for each in fontManager.ttflist if (each.style, each.weight) == ("normal", 400))
    return sorted(regular, key=lambda each: ("Sans" not in each.name, each.name))
