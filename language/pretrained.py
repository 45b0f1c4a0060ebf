"""Loads the pretrained encoder, which is downloaded on first need."""

import logging
import os
from typing import Any

from language.cache import cache_folder
from language.downloads import DownloadError

logger = logging.getLogger(__name__)

DEFAULT_ENCODER = "FacebookAI/roberta-base"


def encoder_name() -> str:
    """A model on the Hugging Face Hub, or a folder."""
    return os.environ.get("LINGAUGE_ENCODER") or DEFAULT_ENCODER


def load_pretrained(name: str, model_class: Any, **model_options: Any) -> tuple[Any, Any]:
    """The tokeniser, and the model as one of Transformers' `Auto` classes builds it."""
    import torch
    from transformers import AutoTokenizer
    from transformers.utils import logging as transformers_logging

    # On a busy host, its threads would spend most of their time waiting for each other.
    torch.set_num_threads(1)
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()

    def load(*, offline: bool) -> tuple[Any, Any]:
        options: dict[str, Any] = {
            "cache_dir": cache_folder() / "encoders",
            "local_files_only": offline,
        }
        return (
            AutoTokenizer.from_pretrained(name, **options),
            model_class.from_pretrained(name, use_safetensors=True, **options, **model_options),
        )

    try:
        return load(offline=True)  # Once it is here, the hub hears nothing more.
    except (OSError, ValueError):
        logger.info("Downloading %s. This happens once.", name)
    try:
        return load(offline=False)
    except (OSError, ValueError) as error:
        raise DownloadError(
            f"Could not load the language model {name}. Check the network, or set "
            f"LINGAUGE_ENCODER to a folder that holds it. ({str(error).splitlines()[0]})"
        ) from error
