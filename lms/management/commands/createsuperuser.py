from django.contrib.auth.management.commands import createsuperuser

from lms.management.base import SiteCommand


class Command(SiteCommand, createsuperuser.Command):
    """Django's command, made to work as the first one on a new database."""
