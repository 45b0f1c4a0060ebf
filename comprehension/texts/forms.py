from pathlib import PurePath
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from comprehension.engine.bitext import MAX_TOKENS
from comprehension.models import MAX_SENTENCE_LENGTH, Sentence, Text
from comprehension.texts import sources, tables
from lms import documents
from lms.languages import language_name
from lms.models import Course

_LARGEST_ID = 2**63 - 1


def _pasted(**options: Any) -> forms.CharField:
    return forms.CharField(required=False, widget=forms.Textarea({"rows": 12}), **options)


def _upload(*suffixes: str) -> forms.FileField:
    return forms.FileField(required=False, widget=forms.FileInput({"accept": ",".join(suffixes)}))


class NewText(forms.Form):
    """Once it is valid, `texts` holds the sentences of each text by its title."""

    title = forms.CharField(required=False, max_length=200)
    texts: dict[str, list[Sentence]]

    def __init__(self, course: Course, *args: Any) -> None:
        super().__init__(*args)
        self.language = course.language

    def given(self, name: str) -> tuple[str, Any]:
        """What was pasted, and the file, of which there is at most one."""
        pasted, file = self.cleaned_data[name], self.cleaned_data[f"{name}_file"]
        if pasted and file:
            raise ValidationError({name: "Paste it or choose a file, but not both."})
        if file and file.size > documents.MOST_BYTES:
            raise ValidationError(f"“{file.name}” is larger than {documents.MOST_BYTES >> 20} MB.")
        return pasted, file

    def title_for(self, file: Any) -> str:
        return self.cleaned_data["title"] or (PurePath(file.name).stem if file else "")


class TwoTextsForm(NewText):
    foreign = _pasted()
    foreign_file = _upload(*documents.SUFFIXES)
    english = _pasted()
    english_file = _upload(*documents.SUFFIXES)

    def __init__(self, course: Course, *args: Any) -> None:
        super().__init__(course, *args)
        self.fields["foreign"].label = f"{language_name(self.language)} text"
        self.fields["foreign"].widget.attrs["lang"] = self.language

    def clean(self) -> None:
        if self.errors:
            return
        foreign, english = (
            documents.extract_text(file.read(), file.name) if file else pasted
            for pasted, file in map(self.given, ("foreign", "english"))
        )
        if not foreign:
            raise ValidationError({"foreign": "Paste the text, or choose a file."})
        title = self.title_for(self.cleaned_data["foreign_file"])
        self.texts = {title: sources.from_texts(foreign, english, self.language)}


class TableForm(NewText):
    table = _pasted(strip=False)
    table_file = _upload(".csv", ".tsv", ".txt", ".xlsx")

    def clean_table(self) -> str:
        pasted = self.cleaned_data["table"]
        return pasted.lstrip("\r\n") if pasted.strip() else ""  # A tab may end an empty cell.

    def clean(self) -> None:
        if self.errors:
            return
        pasted, file = self.given("table")
        if file:
            rows = tables.uploaded_rows(file.read(), file.name, self.language)
        elif pasted:
            rows = tables.pasted_rows(pasted, self.language)
        else:
            raise ValidationError({"table": "Paste the table, or choose a file."})
        self.texts = {}
        for title, sentences in sources.from_rows(rows, self.language).items():
            self.texts.setdefault(title or self.title_for(file), []).extend(sentences)


class TextForm(forms.ModelForm[Text]):
    class Meta:
        model = Text
        fields = ["title", "target"]
        labels = {"target": "Target for comprehension (%)"}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["target"].widget.attrs |= {"min": 50, "max": 99}


def _side(**options: Any) -> forms.CharField:
    return forms.CharField(
        max_length=MAX_SENTENCE_LENGTH, widget=forms.Textarea({"rows": 2}), **options
    )


class SentenceForm(forms.Form):
    edition = forms.IntegerField(widget=forms.HiddenInput)
    links = forms.CharField(
        required=False, max_length=4 * MAX_SENTENCE_LENGTH, widget=forms.HiddenInput
    )
    foreign = _side()
    english = _side(
        label="Translation",
        required=False,
        help_text="Links follow the words that you keep, and new words are linked for you.",
    )
    starts_paragraph = forms.BooleanField(label="Starts a paragraph", required=False)


class SynonymForm(forms.Form):
    token = forms.IntegerField(min_value=0, max_value=MAX_TOKENS)
    word = forms.CharField(error_messages={"required": "Type the answer to accept."})


class SettleForm(forms.Form):
    token = forms.IntegerField(required=False, min_value=0, max_value=MAX_TOKENS)
    newest = forms.IntegerField(min_value=0, max_value=_LARGEST_ID)


class JoinForm(forms.Form):
    following = forms.IntegerField()


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For a form that is only buttons, and so has no place for its errors."""
    if not form.is_valid():
        raise ValidationError([str(error) for errors in form.errors.values() for error in errors])
    return form.cleaned_data
