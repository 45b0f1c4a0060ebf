from types import SimpleNamespace

from comprehension.strategies import Strategies


def names(*clusters):
    """Each cluster is its own weights for spelling, sound and blanks, and its earlier name."""
    findings = {
        "features": ["orthographic", "pronunciation", "blank"],
        "shared": [0, 0, 0],
        "influence": [1, 1, 1],
        "personal": {"a": [1, 1, 1], "b": [-1, -1, -1]},
        "clusters": [
            {"learners": [], "centre": centre, "points_per_hit": 0, "earlier_name": name}
            for centre, name in clusters
        ],
    }
    return [group.name for group in Strategies(None, SimpleNamespace(findings=findings)).groups]


def test_a_group_is_named_for_what_it_does_or_failing_that_for_what_it_does_not():
    assert names(([0.5, -1, 0], "")) == ["Relies on spelling"]
    assert names(([0, -1, 0], "")) == ["Makes little use of sound"]


def test_a_group_is_named_for_what_sets_it_apart():
    assert names(([1, 0.5, 0], ""), ([1, 0, 0.5], "")) == ["Relies on sound", "Leaves blanks"]


def test_two_groups_with_the_same_strongest_trait_get_different_names():
    assert names(([1, 0.2, 0], ""), ([1, 0, 0.2], "")) == [
        "Relies on spelling and relies on sound",
        "Relies on spelling and leaves blanks",
    ]


def test_a_name_stays_while_it_is_still_true():
    assert names(([1, 0.8, 0], "Relies on sound")) == ["Relies on sound"]
    assert names(([1, 0.1, 0], "Relies on sound")) == ["Relies on spelling"]
