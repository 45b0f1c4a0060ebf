"""The English tagger, lemmatiser and dependency parser."""

from functools import partial
from typing import TYPE_CHECKING

from language.cache import cached_folder
from language.downloads import PIPELINE_VERSION, download_pipeline
from language.pretrained import resident

if TYPE_CHECKING:
    from spacy.language import Language

PIPELINE = "en_core_web_sm"
VERSION = f"{PIPELINE}-{PIPELINE_VERSION}"


@resident
def parser() -> "Language":
    """The spaCy pipeline, downloaded and loaded on first need."""
    import spacy

    folder = cached_folder(VERSION, partial(download_pipeline, PIPELINE))
    # Nothing reads named entities, and the parser finds the sentences.
    return spacy.load(folder, exclude=["ner", "senter"])
