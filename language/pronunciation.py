"""Pronunciations as strings of one symbol a phoneme, so that edit distance compares sounds."""

import re
import unicodedata
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from language.letter_to_sound import sound_out

# Each English phoneme, with the IPA sounds that an English ear takes for it.
_HEARD_AS = {
    "AA": "ɑ a ɒ", "AE": "æ", "AH": "ʌ ə ɐ", "AO": "ɔ", "AW": "aʊ au", "AY": "aɪ ai",
    "EH": "ɛ e", "ER": "ɝ ɚ ɜ ø œ", "EY": "eɪ ei", "IH": "ɪ ɨ", "IY": "i", "OW": "o oʊ əʊ",
    "OY": "ɔɪ ɔʏ oi", "UH": "ʊ ʏ ɤ", "UW": "u y ɯ ʉ",
    "B": "b β", "CH": "ʧ tʃ tɕ", "D": "d ɖ", "DH": "ð", "F": "f ɸ", "G": "ɡ g ɣ",
    "HH": "h x ç χ ɦ ħ", "JH": "ʤ dʒ dʑ ɟ", "K": "k c q", "L": "l ɫ ɭ", "M": "m ɱ", "N": "n ɲ ɳ",
    "NG": "ŋ", "P": "p", "R": "ɹ r ɾ ʁ ʀ ɻ", "S": "s", "SH": "ʃ ɕ ʂ", "T": "t ʈ", "TH": "θ",
    "V": "v ʋ", "W": "w ɥ", "Y": "j ʎ ʝ", "Z": "z", "ZH": "ʒ ʑ ʐ",
}  # fmt: skip
SYMBOL = {phoneme: chr(ord("A") + number) for number, phoneme in enumerate(_HEARD_AS)}
_PHONEME = {sound: phoneme for phoneme, sounds in _HEARD_AS.items() for sound in sounds.split()}
_SOUND = re.compile("|".join(sorted(_PHONEME, key=len, reverse=True)))
_DIACRITICS = re.compile("[\u0300-\u0326\u0328-\u036f]")  # All but the cedilla of ç.


def pronounce(word: str, ipa: str = "") -> str:
    """Use `ipa` if given, else the CMU dictionary, else English letter-to-sound rules."""
    if ipa:
        bare = unicodedata.normalize("NFC", _DIACRITICS.sub("", unicodedata.normalize("NFD", ipa)))
        phonemes = [_PHONEME[sound] for sound in _SOUND.findall(bare)]
    else:
        phonemes = cmu_dictionary().get(word, "").split() or sound_out(word)
    return "".join(SYMBOL[phoneme] for phoneme in phonemes)


@cache
def cmu_dictionary() -> dict[str, str]:
    """Lower-case words with their space-separated ARPAbet phonemes."""
    path = distribution("pocketsphinx").locate_file("pocketsphinx/model/en-us/cmudict-en-us.dict")
    lines = Path(str(path)).read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)
