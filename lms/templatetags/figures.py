from django import template

register = template.Library()


@register.filter
def percent(share: float) -> str:
    """Whole percent, without claiming certainty either way."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
