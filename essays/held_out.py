"""A version's cross-validated scores for the essays that it learned from, as it stores them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from essays.engine.targets import OVERALL
from lms.models import ModelVersion


def to_findings(essay_ids: Sequence[int], scores: Mapping[str, np.ndarray]) -> dict[str, Any]:
    columns = {
        name: {
            str(pk): score
            for pk, score in zip(essay_ids, column.tolist(), strict=True)
            if np.isfinite(score)
        }
        for name, column in scores.items()
    }
    return {"held_out_scores": columns.pop(OVERALL), "held_out_criteria": columns}


def held_out_scores(version: ModelVersion) -> dict[int, dict[str, float]]:
    """By essay, then by criterion."""
    findings = version.findings
    columns = {OVERALL: findings["held_out_scores"], **findings.get("held_out_criteria", {})}
    return {
        int(pk): {name: column[pk] for name, column in columns.items() if pk in column}
        for pk in columns[OVERALL]
    }
