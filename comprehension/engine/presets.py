"""A preset is a list of feature groups."""

PRESETS: dict[str, tuple[str, ...]] = {"paper": ("cognate", "history", "context")}
DEFAULT_PRESET = "paper"
