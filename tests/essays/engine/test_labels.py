import pytest

from essays.engine.labels import usual_order


@pytest.mark.parametrize(
    ("used", "order"),
    [
        ("b2 A2", "A2 B1 B2"),
        ("B1+ A2 B2", "A2 A2+ B1 B1+ B2"),
        ("A F C", "F D C B A"),
        ("A* E c", "E D C B A A*"),
        ("B- A C+", "C+ B- B B+ A- A"),
        ("A B1", ""),
        ("good bad", ""),
        ("", ""),
    ],
)
def test_usual_scales_are_completed_in_order(used, order):
    assert usual_order(used.split()) == tuple(order.split())
