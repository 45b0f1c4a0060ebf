import pytest
from hypothesis import given
from hypothesis import strategies as st

from lms import names
from lms.imports.directory import Directory
from lms.imports.matching import match, question_clashes, remember
from lms.imports.people import CANVAS, Person


@pytest.fixture
def directory(course):
    for external_id, name, email in [
        ("s1", "Ana María López", "ana@example.org"),
        ("s2", "Wei Li", "wei@example.org"),
        ("s3", "Wei Li", "li@example.org"),
        ("lg-1", "Søren O'Neil", ""),
    ]:
        course.learners.create(external_id=external_id, name=name, email=email)
    return Directory(course)


def outcome(found):
    return found.learner.external_id if found.learner else "asked" if found.doubt else "new"


@pytest.mark.parametrize(
    ("person", "expected"),
    [
        (Person(id="S1"), "s1"),
        (Person(email="ANA@example.org"), "s1"),
        (Person("LOPEZ, ana maria"), "s1"),
        (Person("lópezanamaría", number=(CANVAS, "7")), "s1"),
        (Person("Ana López", id="s1"), "s1"),
        (Person("Ana María López", "s1", "new@example.org"), "s1"),
        (Person("Ana Smith", "s1", "ana@example.org"), "s1"),
        (Person("Soren O’Neil", "s9", "soren@example.org"), "lg-1"),
        (Person("Wei Li", email="li@example.org"), "s3"),
        (Person("liwei", hints=("s2",)), "s2"),
        (Person("Wei Li"), "asked"),
        (Person("Ana María López", email="other@example.org"), "asked"),
        (Person("Ana María López", id="s9"), "asked"),
        (Person("Ana María López", "s9", "ana@example.org"), "asked"),
        (Person("Ben López", email="ana@example.org"), "asked"),
        (Person("Wei Li", id="s1"), "asked"),
        (Person(id="s1", email="wei@example.org"), "asked"),
        (Person("Ana"), "new"),
    ],
)
def test_a_learner_is_found_only_when_nothing_speaks_against_it(directory, person, expected):
    assert outcome(match(directory, person, "Line 2")) == expected


def test_a_choice_is_remembered_and_can_be_corrected(course, directory):
    person = Person("liwei", number=(CANVAS, "7"))
    for learner in directory.named("Wei Li"):
        remember(directory, [(match(directory, person, "", str(learner.pk)), learner)])
        directory = Directory(course)
        assert match(directory, Person("Wei Li", number=(CANVAS, "7")), "").learner.pk == learner.pk
    assert outcome(match(directory, Person("Wei Li"), "")) == "asked"


def test_no_two_rows_ever_fall_on_one_learner(directory):
    people = st.builds(
        Person,
        st.sampled_from(["", "Wei Li", "López Ana María", "Soren ONeil", "Ben"]),
        st.sampled_from(["", "s1", "s2", "s9"]),
        st.sampled_from(["", "ana@example.org", "li@example.org", "ben@example.org"]),
    )
    answers = st.sampled_from(["", "", "new", *map(str, directory.learners)])

    @given(st.lists(st.tuples(people, answers), max_size=6))
    def check(rows):
        matches = [match(directory, person, "Line", answer) for person, answer in rows]
        question_clashes(matches)
        found = [each.learner.pk for each in matches if each.learner]
        assert len(found) == len(set(found))

    check()


@given(*[st.lists(st.text("abéñøÖß", min_size=1), min_size=1, max_size=3).map(" ".join)] * 2)
def test_a_name_is_the_same_however_an_lms_writes_it(first, last):
    for written in (f"{last}, {first}".upper(), f"{last}{first}".replace(" ", "").lower()):
        assert names.spellings(written) & names.spellings(f"{first} {last}")
