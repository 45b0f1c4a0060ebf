from django import template

register = template.Library()


@register.filter
def percent(share: float) -> str:
    """A percentage that never claims certainty either way."""
    if 0 < share < 0.01:
        return f"{share:.1%}" if share >= 0.001 else "<0.1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
