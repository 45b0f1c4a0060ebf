import csv
import gc
import io

import pytest
from django.core.management import CommandError

from benchmarks.alignment import error_rate
from comprehension.engine import linking
from comprehension.engine.linking import link_pairs
from comprehension.engine.tokens import format_links
from language.word_encoder import WordEncoder
from tests.helpers import STORIES, command


def linked(encoder, foreign, english):
    return next(link_pairs([(foreign.split(), english.split())], encoder))


def aligned(path, *options):
    return list(csv.reader(io.StringIO(command("align_texts", path, *options))))


def test_it_mostly_agrees_with_the_sample_course(encoder):
    pairs = [(row["foreign"].split(), row["english"].split()) for row in STORIES]
    found = [format_links(each.links) for each in link_pairs(pairs, encoder)]
    assert error_rate(found, [row["links"] for row in STORIES]) < 0.03


def test_a_compound_takes_both_its_words_and_a_verb_moves(encoder):
    found = linked(encoder, "Er hat den Apfelbaum gesehen .", "He has seen the apple tree .")
    assert format_links(found.links) == "0-0 1-1 2-3 3-4 3-5 4-2 5-6"
    assert not found.is_doubtful


def test_repeated_words_are_told_apart_by_their_order(encoder):
    assert linked(encoder, "nein nein nein", "no no no").links == [(0, 0), (1, 1), (2, 2)]


def test_a_translation_of_something_else_is_doubtful(encoder):
    assert linked(encoder, "Der Hund schläft im Garten .", "We bought two tickets .").is_doubtful


@pytest.mark.parametrize("foreign", ["\u200b", "<mask> </s>", "!"])
def test_odd_tokens_give_links_that_stay_in_range(encoder, foreign):
    assert all(i < len(foreign.split()) and j < 2 for i, j in linked(encoder, foreign, "a b").links)


def test_the_command_spaces_the_tokens_and_keeps_the_rest(aligner, table):
    path = table('My Note;English;foreign\n"a; b";Hello, Anna!;Hallo, Anna!\nc;;Ja\n')
    assert aligned(path) == [
        ["My Note", "English", "foreign", "links"],
        ["a; b", "Hello , Anna !", "Hallo , Anna !", "0-0 1-1 2-2 3-3"],
        ["c", "", "Ja", ""],
    ]


def test_tokenized_rows_are_left_alone_and_then_come_from_the_cache(aligner, table, monkeypatch):
    path = table("links,foreign,english\n9-9,kalte Milch!,cold milk!\n")
    expected = [["links", "foreign", "english"], ["0-0 1-1", "kalte Milch!", "cold milk!"]]
    assert aligned(path, "--tokenized") == expected
    monkeypatch.delattr(linking, "WordEncoder")
    assert aligned(path, "--tokenized") == expected


def test_a_row_longer_than_the_encoder_reads_is_linked_to_its_end(aligner, table):
    foreign, english = (
        " ".join(row[side] for row in STORIES[:70]) for side in ("foreign", "english")
    )
    links = aligned(table(f"foreign\tenglish\n{foreign}\t{english}\n"), "--tokenized")[1][2].split()
    assert len(links) > 0.8 * len(foreign.split()) > 400
    assert links[-1] == f"{len(foreign.split()) - 1}-{len(english.split()) - 1}"


def test_a_row_without_end_is_refused_by_its_line(table):
    with pytest.raises(CommandError, match="line 2: A cell has over"):
        aligned(table(f"foreign,english\n{'ja ' * 4000},yes\n"))


def test_the_encoder_is_not_kept():
    def count():
        gc.collect()
        return sum(type(each) is WordEncoder for each in gc.get_objects())

    before = count()
    assert [found.links for found in link_pairs([(["Hund"], ["dog"])])] == [[(0, 0)]]
    assert count() == before
