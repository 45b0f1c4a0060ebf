"""A backup of each release's demo, which every later release must open.

The texts are model-written and the class is simulated. Passwords and most cached readings are gone.
"""

import lzma
from pathlib import Path

RELEASES = sorted(Path(__file__).parent.glob("*.sqlite3.xz"))


def unpacked(release, folder):
    path = folder / release.stem
    path.write_bytes(lzma.decompress(release.read_bytes()))
    return path
