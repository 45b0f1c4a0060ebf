"""What is said of how learners guess, in classes that have no clusters."""

import pytest
from bs4 import BeautifulSoup

from tests.comprehension.insights.playing import enrol, plant, tally
from tests.helpers import signed_in


@pytest.fixture
def panels(course, learner, instructor):
    def with_class(size, blanks):
        """The class's panel and that of the one learner who leaves more blanks."""
        others = {str(each.pk): [0, 0] for each in enrol(course, size - 1)}
        personal = {str(learner.pk): [0, blanks]} | others
        findings = {
            "features": ["orthographic", "blank"],
            "shared": [5, 7],
            "influence": [0.2, 0.1],
            "personal": personal,
            "regulars": list(personal),
            "clusters": [],
        }
        plant(course, findings)
        tally(learner, 50)
        client = signed_in(instructor)
        return [
            BeautifulSoup(client.get(f"/courses/german/{path}/").text, "html.parser").find(id=name)
            for path, name in (("understanding", "strategies"), ("learners/l1", "strategy"))
        ]

    return with_class


def test_among_four_regulars_it_is_too_early_to_compare(panels):
    for panel in panels(4, blanks=9):
        assert "too early" in panel.text
        assert panel.table is None


def test_a_tiny_difference_is_typical_even_if_it_is_the_widest(panels):
    heat, own = panels(6, blanks=0.8)
    assert [row.find_all("td")[-1].text for row in own.tbody("tr")] == ["typical", "typical"]
    assert {stripe["class"][0] for stripe in heat.select("td .stripes a")} == {"usual"}
    assert "Nobody here stands out" in heat.text


def test_whoever_stands_out_is_named_with_advice_and_no_arrow_is_mentioned(panels, learner):
    heat, own = panels(30, blanks=9)
    assert "much more" in own.text
    assert all("rather say nothing" in panel.text for panel in (heat, own))
    assert all("leave a box empty" in panel.details.text for panel in (heat, own))
    assert [link.text for link in heat.select(".card a")] == ["Learner One"]
    stripes, names = heat.tbody.tr.select("a"), heat.select(".striped-names a")
    assert [stripe["href"] for stripe in stripes] == [name["href"] for name in names]
    assert len(names) == 30
    assert heat.select_one(".more-3, .more-4")["href"] == learner.get_absolute_url()
    assert not any(sign in heat.text for sign in ("▲", "Arrows"))


def test_a_large_class_shares_stripes_which_lead_nowhere(panels):
    heat, _ = panels(48, blanks=0)
    assert [stripe["title"] for stripe in heat.tbody.tr("i")] == ["3 learners"] * 16
    assert not heat.select("a")
