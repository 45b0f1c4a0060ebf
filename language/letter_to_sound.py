"""English letter-to-sound rules: how a reader who knows only English would say a new word."""

import re
import unicodedata

_V = "[aeiouy]"
_C = "[bcdfgklmnpstvz]"
_SILENT_E = f"(?={_C}(?:e[sd]?|ely|ing)$)"

# Spelling, then ARPAbet phonemes. At each place in a word the first rule that fits applies.
_RULES = [
    # Endings.
    ("(?<=.)[ts]?[ts]ion", "SH AH N"),
    ("(?<=.)ture", "CH ER"),
    ("(?<=..)ous$", "AH S"),
    ("(?<=[^aeiou])le(?=s?$)", "AH L"),
    ("(?<=..[td])ed$", "IH D"),
    ("(?:(?<=..[pkfsx])|(?<=.[cs]h))ed$", "T"),
    ("(?<=...)ed$", "D"),
    ("(?:(?<=.[szxcg])|(?<=.[cs]h))es$", "IH Z"),
    ("(?<=..)ie(?=s?$)", "IY"),
    ("(?<=..[^aeiou])e(?=s?$|ly$)", ""),
    ("(?<=...)[aeo](?=[lmn]s?$|n(?:ts?|ce)$|ss$)", "AH"),
    ("(?<=...)[ao]r(?=s?$|y$)", "ER"),
    ("(?<=..)ey$", "IY"),
    ("(?<=.)a(?=s?$)", "AH"),
    ("[eiy]$", "IY"),
    # Vowels spelled with several letters.
    ("igh", "AY"),
    ("eigh|a[iy]|ey", "EY"),
    ("[ao]ugh|a[uw]", "AO"),
    ("e[ea]r", "IH R"),
    ("e[ea]|ie", "IY"),
    ("ei", "AY"),
    ("e[uw]|oo|ue|ui", "UW"),
    ("o[ae]|ow(?=s?$)", "OW"),
    ("o[iy]", "OY"),
    ("o[uw]", "AW"),
    ("er+", "ER"),
    (f"[iu]r(?!{_V})", "ER"),
    (f"a(?=r+{_V})", "EH"),
    ("a(?=r)", "AA"),
    ("o(?=r)|a(?=ll)", "AO"),
    # Single vowels: long before a silent e, otherwise mostly short.
    (f"a(?:{_SILENT_E}|(?=tion))", "EY"),
    ("a", "AE"),
    (f"e{_SILENT_E}", "IY"),
    ("e", "EH"),
    (f"[iy]{_SILENT_E}", "AY"),
    (f"i(?={_V})", "IY"),
    (f"y(?={_V})", "Y"),
    ("[iy]", "IH"),
    (f"o(?=$|ld|h|{_C}{_V})", "OW"),
    ("o", "AA"),
    (f"u(?=$|h|{_V}|[bcdfgklmnprstvz]{_V})", "UW"),
    ("u", "AH"),
    # Consonants.
    ("t?s?ch(?<!sch)|tsch", "CH"),
    ("sc?h", "SH"),
    ("th", "TH"),
    ("ph|f+", "F"),
    ("wh?(?!r)", "W"),
    ("wr|r+h?", "R"),
    ("^kn|gn$|n+(?![gk])|n(?=g[ei])", "N"),
    ("ng", "NG"),
    ("n(?=k)", "NG"),
    ("qu", "K W"),
    ("s?c(?=[eiy])", "S"),
    ("ck|c+|k+|q", "K"),
    ("d?g(?=e$|i|y)|j", "JH"),
    ("gh|g+", "G"),
    (f"h(?={_V})", "HH"),
    ("h", ""),
    ("ss", "S"),
    (f"(?<={_V})s(?={_V})|(?<=[bdeglmnrvwy])s$|z+", "Z"),
    ("s", "S"),
    ("x", "K S"),
    ("mb$|m+", "M"),
    ("dt|t+", "T"),
    *((f"{letter}+", letter.upper()) for letter in "bdlpv"),
]
_ANY_RULE = re.compile("|".join(f"({spelling})" for spelling, _ in _RULES))


def sound_out(word: str) -> list[str]:
    """The word's ARPAbet phonemes. Accents are ignored, and other scripts are silent."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))
    return [
        phoneme
        for part in re.findall("[a-z]+", plain)
        for match in _ANY_RULE.finditer(part)
        for phoneme in _RULES[(match.lastindex or 0) - 1][1].split()
    ]
