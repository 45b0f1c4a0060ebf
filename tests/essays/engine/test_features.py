import numpy as np
import pytest

from essays.engine import measures, terms
from essays.engine.error_rate import checkable_words, error_rates, rate
from essays.engine.groups import LearnedMeasures, Measures, Terms
from essays.engine.slips import slip_rates
from tests.essays.engine.corpus import parse


def test_word_ngrams_ignore_case_but_not_order():
    # With boundaries: | go go go |. Unigrams | and go; bigrams "| go", "go go" and "go |".
    assert sorted(terms.word_ngrams(parse("Go go GO")).counts) == [1, 1, 2, 2, 3]
    one, other = (terms.word_ngrams(parse(text)).keys for text in ("red car", "car red"))
    assert len(np.intersect1d(one, other)) == 3


def test_fine_tags_tell_function_words_apart_and_penn_tags_do_not():
    essays = [parse(f"{subject} barked.") for subject in ("The dog", "The fox", "A dog")]
    penn = [set(terms.pos_ngrams(essay).keys) for essay in essays]
    fine = [set(terms.fine_pos_ngrams(essay).keys) for essay in essays]
    assert penn[0] == penn[1] == penn[2]
    assert fine[0] == fine[1] != fine[2]


def test_parse_rules_worked_example():
    heads = ["VBD → nsubj * punct", "NN → det *"]
    arcs = ["DT det before NN", "NN nsubj before VBD", ". punct after VBD"]
    assert set(terms.parse_rules(parse("The dog barked.")).keys) == set(terms.keys_of(heads + arcs))


def test_the_commonest_keys_are_kept():
    bag = terms.commonest(np.array([9, 9, 9, 9, 5, 5, 7, 7, 7, 1]), at_least=2, limit=2)
    assert (bag.keys.tolist(), bag.counts.tolist()) == ([7, 9], [3, 4])


def test_lengths_and_distances_worked_example():
    essay = parse("The old dog barked. The dog slept.")
    assert np.expm1(measures.script_length(essay)) == pytest.approx([7, 5])
    assert measures.word_length(essay) == pytest.approx([26 / 7, 20 / 5])
    assert 7 * measures.word_length_distribution(essay) ** 2 == pytest.approx(
        [0, 0, 5, 0, 1, 1] + [0] * 7
    )
    assert np.expm1(measures.relation_distances(essay)) == pytest.approx([6 / 5, 1.5, 2])


def test_misspellings_are_counted_and_both_national_spellings_pass():
    assert error_rates(parse("We recieve it becuase we ask.")).misspelt == rate(2, 6)
    assert error_rates(parse("My favorite color, my favourite colour.")).misspelt == rate(0, 6)


def test_names_and_contractions_are_not_checked():
    words = checkable_words(parse("We can't visit Mr Zbigniewski."))
    assert [word for word in words if word] == ["we", "visit"]


def test_scrambled_words_make_unseen_pairs():
    fluent = error_rates(parse("we would like to thank you for your help"))
    scrambled = error_rates(parse("your would thank your to we help like for"))
    assert fluent.unseen == fluent.odd == rate(0, 8)
    assert scrambled.odd > fluent.odd
    assert scrambled.association < fluent.association


def test_slips_worked_example():
    clean = slip_rates(parse("She wants many things, and I agree."))
    faulty = slip_rates(parse("she wants many thing , and i agree."))
    assert clean == (rate(0, 5), rate(0, 1), rate(0, 1))
    assert faulty == (rate(1, 5), rate(2, 1), rate(1, 1))


def test_terms_are_weighted_by_rarity_and_need_two_essays():
    bags = [terms.Bag(np.array(keys), np.ones(len(keys))) for keys in ([1, 2], [1, 2], [1, 3])]
    _, block = Terms("t", terms.word_ngrams, weight=2).fit(bags, np.arange(3), np.arange(3))
    both = np.array([1, 1 + np.log(3 / 2)])
    both *= 2 / np.linalg.norm(both)
    assert block.toarray() == pytest.approx(np.array([both, both, [2, 0]]))


def test_measures_are_standardised_bounded_and_silent_if_constant():
    group = Measures("m", measures.word_length, weight=0.5)
    state, block = group.fit([[1, 7], [3, 7]], np.arange(2), np.arange(2))
    assert block.tolist() == [[-0.5, 0], [0.5, 0]]
    assert group.transform(state, [[1000, 9]]).tolist() == [[2, 0]]


def test_a_missing_measure_counts_as_the_mean():
    group = Measures("m", measures.word_length, weight=1)
    extracts = [[1, np.nan], [3, np.nan], [np.nan, np.nan]]
    state, block = group.fit(extracts, np.arange(3), np.arange(3))
    assert block.tolist() == [[-1, 0], [1, 0], [0, 0]]
    assert group.transform(state, [[np.nan, 5]]).tolist() == [[0, 0]]


def test_learned_measures_learn_from_good_essays_and_never_from_the_same_author():
    rows = np.arange(16)
    authors = rows // 2
    sources = {}

    def measure(state, some):
        sources.update(dict.fromkeys(some, state["rows"]))
        return np.array(some)[:, None]

    group = LearnedMeasures("l", len, lambda some: {"rows": np.array(some)}, measure, weight=1)
    state, _ = group.fit(rows, rows.astype(float), authors)
    assert state["rows"].tolist() == list(range(8, 16))
    assert all(authors[row] not in authors[sources[row]] for row in rows)


def test_learned_measures_keep_their_order_across_batches():
    group = LearnedMeasures("l", len, dict, lambda _, some: np.array(some)[:, None], weight=1000)
    state = {"mean": np.zeros(1), "deviation": np.full(1, 1000)}
    assert group.transform(state, range(600)).ravel() == pytest.approx(np.arange(600))
