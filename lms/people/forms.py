from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password

from lms.languages import LANGUAGE_NAMES
from lms.models import Course, Learner
from lms.models.courses import time_zones
from lms.models.invitations import legible_secret
from lms.people.accounts import ACCOUNT_CHANGED, account_name, accounts_that_may_stay

MOST_PLACES = 2000
DEFAULT_DAYS = 14


class CourseForm(forms.Form):
    title = forms.CharField(max_length=200, help_text="Your learners see it, such as German 1.")
    language = forms.ChoiceField(
        help_text="The language of the texts that your class reads. They translate into English."
    )
    time_zone = forms.ChoiceField(
        required=False,
        choices=lambda: (
            [("", f"The site's own ({settings.TIME_ZONE})")]
            + [(name, name.replace("_", " ")) for name in time_zones()]
        ),
        help_text="Due dates and other times are in it.",
    )

    def __init__(self, *args: Any, course: Course | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial = {name: getattr(course, name) for name in self.fields} if course else {}
        # Staff may have given a code that the list lacks, such as pt-BR.
        first = {course.language: course.language} if course else {"": "Choose a language"}
        names = sorted((first | LANGUAGE_NAMES).items(), key=lambda n: (n[0] != "", n[1]))
        field: Any = self.fields["language"]
        field.choices = names


class WithGroups(forms.Form):
    """Its `group` or `groups` field offers the course's own."""

    def __init__(self, *args: Any, course: Course, **options: Any) -> None:
        super().__init__(*args, **options)
        name = "groups" if "groups" in self.fields else "group"
        groups = {str(group.pk): group for group in course.groups.all()}
        field: Any = self.fields[name]
        field.choices = [*field.choices, *((key, group.name) for key, group in groups.items())]
        field.coerce = groups.get
        if not groups and not self.data.get(name):  # A hidden field could not show its error.
            field.widget = field.hidden_widget()


class NewLearnerForm(WithGroups):
    name = forms.CharField(max_length=200)
    email = forms.EmailField(
        max_length=254,
        required=False,
        help_text="It tells namesakes apart in your files. No mail is sent to it.",
    )
    groups = forms.TypedMultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)


class LearnerForm(NewLearnerForm):
    first_language = forms.CharField(
        max_length=50,
        required=False,
        help_text="Used only to report whether essay scores are fair to each language.",
    )
    has_left = forms.BooleanField(
        label="Has left the class",
        required=False,
        help_text="They can no longer open the course, and your dashboards leave them out. "
        "Their work is kept, and you can undo this.",
    )
    field_order = ["name", "email", "first_language"]

    def __init__(self, *args: Any, learner: Learner, **options: Any) -> None:
        initial = {
            "name": learner.name,
            "email": learner.email,
            "first_language": learner.first_language,
            "groups": [group.pk for group in learner.groups.all()],
            "has_left": not learner.is_active,
        }
        super().__init__(*args, course=learner.course, initial=initial, **options)
        self.fields["name"].required = bool(learner.name)  # An LMS may withhold names.


class GroupForm(forms.Form):
    name = forms.CharField(max_length=200)


def _days_field() -> forms.Field:
    spans = {1: "1 day", 7: "1 week", 14: "2 weeks", 30: "30 days", 90: "90 days"}
    return forms.TypedChoiceField(
        label="Works for", choices=list(spans.items()), coerce=int, initial=DEFAULT_DAYS
    )


class ClassLinkForm(WithGroups):
    group = forms.TypedChoiceField(
        label="Puts them in", choices=[("", "No group")], required=False, empty_value=None
    )
    days = _days_field()
    places = forms.IntegerField(
        label="Most learners", min_value=1, max_value=MOST_PLACES, initial=50
    )


class PersonalLinksForm(forms.Form):
    days = _days_field()


class JoinForm(forms.Form):
    """A class link asks for no email: files are matched by it, and nobody has checked it."""

    name = forms.CharField(
        label="Your full name",
        max_length=200,
        help_text="As your teacher knows you.",
        widget=forms.TextInput({"autocomplete": "name"}),
    )


class NewAccountForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        labels = {"username": "Choose a user name"}
        help_texts = {"username": "You sign in with it. Letters, digits and @ . + - _ only."}
        error_messages = {
            "username": {"unique": "That user name is taken. If it is yours, sign in instead."}
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["username"].widget.attrs |= {"autofocus": False}
        _word_plainly(self.fields["password1"], self.fields["password2"])


class OwnPasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["old_password"].label = "Current password"
        _word_plainly(self.fields["new_password1"], self.fields["new_password2"])

    def clean_new_password1(self) -> str:
        if self.cleaned_data["new_password1"] == self.cleaned_data.get("old_password"):
            raise forms.ValidationError("Choose one that differs from your current password.")
        return self.cleaned_data["new_password1"]


def _word_plainly(password: forms.Field, again: forms.Field) -> None:
    password.help_text = "At least 8 characters. Not only digits, a common word or your user name."
    again.label, again.help_text = f"{password.label} again", ""


class AccountForm(forms.Form):
    """Confirms a change to the account that the page named, and to no other."""

    username = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, account: User, **options: Any) -> None:
        super().__init__(*args, **options)
        self.account, self.initial = account, {"username": account.username}

    def clean(self) -> None:
        if self.cleaned_data.get("username") != self.account.username:
            raise forms.ValidationError(ACCOUNT_CHANGED)


class ResetForm(AccountForm):
    """The page proposes the password, so that sending the form twice sets the same one."""

    password = forms.CharField(
        label="New password",
        max_length=200,
        initial=lambda: legible_secret(parts=3),
        help_text="Made at random. You can type another.",
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )

    def clean_password(self) -> str:
        validate_password(self.cleaned_data["password"], self.account)
        return self.cleaned_data["password"]


class MergeForm(forms.Form):
    def __init__(self, *args: Any, accounts: list[User | None], **options: Any) -> None:
        super().__init__(*args, **options)
        if all(accounts):
            choices = [(user.pk, account_name(user)) for user in accounts_that_may_stay(*accounts)]
            self.fields["account"] = forms.TypedChoiceField(
                label="Which account will they sign in with?",
                choices=choices,
                coerce=int,
                widget=forms.RadioSelect,
                help_text="The other account is not deleted, but no longer opens this course.",
            )
