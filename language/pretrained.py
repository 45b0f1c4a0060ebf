"""Loads pretrained models, which are downloaded on first need."""

import ctypes
import gc
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

from language.cache import cache_folder
from language.downloads import DownloadError

logger = logging.getLogger(__name__)

DEFAULT_ENCODER = "FacebookAI/roberta-base"

Model = TypeVar("Model")
_forgetters: list[Callable[[], None]] = []


def encoder_name() -> str:
    """A model on the Hugging Face Hub, or a folder."""
    return os.environ.get("LINGAUGE_ENCODER") or DEFAULT_ENCODER


def load_pretrained(
    name: str, model_class: Any, setting: str = "LINGAUGE_ENCODER", **model_options: Any
) -> tuple[Any, Any]:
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
            model_class.from_pretrained(
                name, **options, **{"use_safetensors": True} | model_options
            ),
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
            f"{setting} to a folder that holds it. ({str(error).splitlines()[0]})"
        ) from error


def resident(load: Callable[..., Model]) -> Callable[..., Model]:
    """Keeps what `load` returns, until `unload_models`."""
    cached = cache(released_after()(load))
    _forgetters.append(cached.cache_clear)
    return cached


def unload_models() -> None:
    """Makes room. Each is loaded again when it is next needed."""
    with released_after():
        for forget in _forgetters:
            forget()


@contextmanager
def released_after() -> Iterator[None]:
    """For work that needs much memory for a while. glibc would otherwise keep what it frees."""
    try:
        yield
    finally:
        gc.collect()
        with suppress(OSError, AttributeError):  # Another C library.
            ctypes.CDLL("libc.so.6").malloc_trim(0)
