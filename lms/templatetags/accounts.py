from django import template

from lms.people.accounts import account_name

register = template.Library()
register.filter(account_name)
