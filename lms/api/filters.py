"""Filters for lists. A value that makes no sense is refused, never ignored."""

import django_filters


class Changes(django_filters.FilterSet):
    """The base of every list of `Tracked` rows."""

    updated_since = django_filters.IsoDateTimeFilter(
        field_name="updated_at",
        lookup_expr="gte",
        help_text="Only what was made or changed at or after this time.",
    )
