import numpy as np
import pytest

from comprehension.engine.clusters import find_clusters


def clusters_of(points, previous=None, guesses=100):
    personal = {f"{number:03}": own for number, own in enumerate(points)}
    return find_clusters(personal, dict.fromkeys(personal, guesses), np.eye(6), previous)


def three_groups(sizes, seed):
    centres = np.repeat(3 * np.eye(6)[:3], sizes, axis=0)
    return centres + np.random.default_rng(seed).normal(0, 0.4, centres.shape)


@pytest.mark.parametrize("learners", [5, 12, 79])
@pytest.mark.parametrize("spreads", [[1, 1, 1, 1, 1, 1], [5, 0.3, 0.2, 0.1, 0, 0]])
def test_too_few_learners_or_one_cloud_however_long_give_no_clusters(learners, spreads):
    assert clusters_of(np.random.default_rng(1).normal(size=(learners, 6)) * spreads) == []


def test_learners_with_the_very_same_weights_give_no_clusters():
    assert clusters_of(np.zeros((10, 6))) == []


def test_groups_no_further_apart_than_chance_would_put_them_are_not_reported():
    assert clusters_of(three_groups(10, seed=0), guesses=1) == []


def test_an_outlier_is_left_out_and_the_clusters_remain():
    clusters = clusters_of([*three_groups(10, seed=0), np.full(6, 9.0)])
    assert [len(cluster.learners) for cluster in clusters] == [10, 10, 10]


def test_a_cluster_keeps_its_letter_when_another_outgrows_it():
    before = clusters_of(three_groups([12, 10, 8], seed=0))
    newcomers = three_groups([0, 0, 9], seed=1)
    previous = {cluster.id: cluster.learners for cluster in before}
    after = clusters_of([*three_groups([12, 10, 8], seed=2), *newcomers], previous)
    assert [(c.id, len(c.learners)) for c in after] == [("A", 12), ("B", 10), ("C", 17)]


def test_known_clusters_go_when_the_weights_no_longer_show_them():
    previous = {c.id: c.learners for c in clusters_of(three_groups(10, seed=0))}
    assert clusters_of(np.random.default_rng(1).normal(size=(30, 6)), previous) == []


def test_a_new_cluster_does_not_take_the_letter_of_one_that_has_gone():
    previous = {"A": ["left"], "B": [f"{number:03}" for number in range(10)]}
    assert [c.id for c in clusters_of(three_groups(10, seed=0), previous)] == ["B", "C", "D"]
