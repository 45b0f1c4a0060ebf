from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminSelectWidget

from lms.lti.models.platforms import Product
from lms.lti.platforms import presets

ENDPOINTS = ["issuer", "authorization_url", "token_url", "key_set_url"]
_OWN_CANVAS = "own canvas"
_PRESETS = [
    (Product.MOODLE.value, "Moodle"),
    (Product.CANVAS.value, "Canvas, hosted by Instructure"),
    (_OWN_CANVAS, "Canvas, on the school's own servers"),
    (Product.OPEN_EDX.value, "Open edX"),
    (Product.OTHER.value, "Another LMS"),
]


class AddressedForm(forms.ModelForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if "address" in self.fields:
            self.fields["address"].required = True
        for field in self.fields.values():
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 2


class NewPlatformForm(AddressedForm):
    """Fills the endpoints that were left blank, from the kind of LMS and its address."""

    preset = forms.ChoiceField(label="Kind", choices=_PRESETS, widget=UnfoldAdminSelectWidget)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in ENDPOINTS:
            self.fields[name].required = False

    def clean(self) -> dict[str, Any]:
        super().clean()
        given = self.cleaned_data
        if "preset" not in given or "address" not in given:
            return given
        is_own = given["preset"] == _OWN_CANVAS
        self.instance.product = Product.CANVAS if is_own else given["preset"]
        usual = presets.endpoints(self.instance.product, given["address"], is_self_hosted=is_own)
        for name in ENDPOINTS:
            if given.get(name) == "":
                given[name] = usual.get(name, "")
                if not given[name]:
                    self.add_error(name, "Copy this from the LMS.")
        return given
