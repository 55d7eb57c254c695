from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from annotation.accounts.models import User
from annotation.accounts.people import account_named, accounts


def _password_field(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, help_text=help_text)


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The username or password is wrong."),
    }

    def clean_username(self) -> str:
        # One spelling for each account, so that the lock-out counts every attempt on it.
        typed = self.cleaned_data["username"]
        user = account_named(typed)
        return user.username if user else typed

    def confirm_login_allowed(self, user: Any) -> None:
        if not accounts().filter(pk=user.pk, is_active=True).exists():
            raise self.get_invalid_login_error()


class NewPasswordForm(forms.Form):
    password = _password_field(
        _("New password"), "new-password", _("At least 8 characters, and not digits alone.")
    )
    password_again = _password_field(_("The same password again"), "new-password")

    def __init__(self, data: Any = None, *, user: User | None = None) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> str:
        typed = self.cleaned_data
        owner = self.user or User(username=typed.get("username", ""))
        password_validation.validate_password(typed["password"], owner)
        return str(typed["password"])

    def clean_password_again(self) -> str:
        again = self.cleaned_data["password_again"]
        if self.cleaned_data.get("password", again) != again:
            raise ValidationError(_("The two passwords differ."))
        return str(again)


class ChangePasswordForm(NewPasswordForm):
    current_password = _password_field(_("Current password"), "current-password")
    field_order = ["current_password"]

    def clean_current_password(self) -> None:
        if not (self.user and self.user.check_password(self.cleaned_data["current_password"])):
            raise ValidationError(_("This is not your current password."))


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Display name"),
        max_length=200,
        required=False,
        help_text=_("What your team sees. Without one, they see your username."),
    )


class NewAccountForm(NewPasswordForm, NameForm):
    username = UsernameField(
        label=_("Username"),
        max_length=150,
        validators=[UnicodeUsernameValidator()],
        help_text=_("For signing in. Letters, digits and @ . + - _"),
    )
    field_order = ["username", "name"]

    @property
    def account(self) -> dict[str, str]:
        return {field: self.cleaned_data[field] for field in ("username", "name", "password")}


class TokenForm(forms.Form):
    purpose = forms.CharField(label=_("What the token is for"), max_length=100)
