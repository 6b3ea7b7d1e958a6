"""Characters that a reader never sees, and that must therefore cost nothing."""

import regex

_INVISIBLE = regex.compile(
    r"""
    (?P<needed>
        (?<= [\u0600-\u0dff\u0f00-\u109f\u1780-\u18af] ) [\u200c\u200d]  # Arabic, Indic scripts
      | (?<= \p{Mongolian} ) [\u180b-\u180f]
      | (?<= [\p{Han}\p{Extended_Pictographic}] ) \p{Variation_Selector}
      | (?<= [\p{Extended_Pictographic}\p{Emoji_Modifier}] \ufe0f? )
            \u200d (?= \p{Extended_Pictographic} )
      | \ufe0f (?= \u20e3 )                                              # a keycap
      | (?<= \U0001f3f4 ) [\U000e0020-\U000e007f]+                       # a regional flag
    )
    | \x1b \[ [\d;]* m                                                   # a terminal's colour
    | \p{Default_Ignorable_Code_Point} | [\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]
    """,
    regex.VERBOSE,
)


def visible(text: str) -> str:
    r"""The text without byte-order marks, soft hyphens, zero-width spaces and their like.

    Joiners and selectors stay where a script or an emoji needs them.

    >>> visible("\ufeffThe\u200b dog bar\u00adked.")
    'The dog barked.'
    """
    if text.isascii() and text.isprintable():
        return text
    return str(_INVISIBLE.sub(lambda found: found["needed"] or "", text))


def visible_places(text: str) -> list[int]:
    """The index of each character that `visible` keeps."""
    hidden = (found.span() for found in _INVISIBLE.finditer(text) if not found["needed"])
    dropped = {index for span in hidden for index in range(*span)}
    return [index for index in range(len(text)) if index not in dropped]
