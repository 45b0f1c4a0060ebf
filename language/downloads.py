"""Fetches spaCy's English pipelines from the conda-forge channel."""

import asyncio
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

logger = logging.getLogger(__name__)

PIPELINE_VERSION = "3.8.0"
CHANNEL = "conda-forge"
_MOST_SECONDS = 3600  # A download that stalls would otherwise hold its worker for ever.


class DownloadError(OSError):
    """A pretrained resource could not be fetched."""


def download_pipeline(name: str, destination: Path) -> None:
    """Put the files of the pipeline `name`, such as en_core_web_sm, in an empty folder."""
    logger.info("Downloading %s %s. This happens once.", name, PIPELINE_VERSION)
    with TemporaryDirectory(dir=destination.parent) as scratch:
        try:
            fetching = _extract_package(f"spacy-model-{name} =={PIPELINE_VERSION}", Path(scratch))
            asyncio.run(asyncio.wait_for(fetching, _MOST_SECONDS))
        except Exception as error:  # rattler's exceptions share no narrower base.
            cause = str(error) or "It took too long."
            raise DownloadError(
                f"Could not download {name}. Check the network and try again. ({cause})"
            ) from error
        pipeline = Path(scratch, "package", "site-packages", name, f"{name}-{PIPELINE_VERSION}")
        for part in pipeline.iterdir():
            part.rename(destination / part.name)


async def _extract_package(spec: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=scratch / "index")
    found = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
    package = max((record for records in found for record in records), key=lambda r: r.build_number)
    await download_and_extract(Client(), package.url, scratch / "package", package.sha256)
