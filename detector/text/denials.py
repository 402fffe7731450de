"""Tells the "no" that denies the next word ("no fever") from the one that answers ("no I am")."""

_OPENERS = """
    i you he she it we they me my your his her its our their this that these those there here
    a an the any anything anyone anybody anywhere some something someone all every everything
    no not never none nothing nobody neither nor yes yeah okay right well sorry thanks thank
    am is are was were do does did have has had can could will would should may might must let
    what when where which who why how and or but so because if as like although unless then now
    about after at before for from in of on to until with without
    just only really actually honestly definitely absolutely probably maybe usually mostly mainly
    sometimes always still also even very pretty quite good great perfect fine excellent awesome
"""
_NEVER_DENIED = frozenset(_OPENERS.split())


def can_be_denied(word: str) -> bool:
    """`word` is in comparable form."""
    return bool(word) and word not in _NEVER_DENIED
