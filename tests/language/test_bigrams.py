from language.bigrams import bigram_counts


def test_counts_follow_english_word_order():
    counts = bigram_counts()
    assert counts["of", "the"] > counts["of", "course"] > 0
    assert counts["of", "the"] > 100 * counts.get(("the", "of"), 0)


def test_a_learners_slip_is_absent():
    assert ("he", "goes") in bigram_counts()
    assert ("many", "informations") not in bigram_counts()
