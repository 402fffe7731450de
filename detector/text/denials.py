"""Tells the "no" that denies the next word ("no fever") from the one that answers ("no I am")."""

from detector.text.numbers import CARDINALS

_OPENERS = """
    i you he she it we they me my your his her its our their this that these those there here
    a an the any anything anyone anybody anywhere some something someone all each every everything
    no not never none nothing nobody neither nor yes yeah okay right well sorry thanks thank
    am is are was were do does did have has had can could will would should may might must let
    what when where which who why how and or but so because if as like although unless then now
    about after at before for from in of on to until with without
    just only really actually honestly definitely absolutely probably maybe usually mostly mainly
    sometimes always still also even very pretty quite good great perfect fine excellent awesome
    sir maam doctor go please wait nowhere
"""
_NEVER_DENIED = frozenset(_OPENERS.split()) | (CARDINALS - {"one"})


def can_be_denied(word: str) -> bool:
    """`word` is in comparable form, where "nothing's" is "nothings"."""
    return bool(word) and _NEVER_DENIED.isdisjoint((word, word.removesuffix("s")))
