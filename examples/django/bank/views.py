"""Passwords keep this example short. Browsers fill them in, so a real app asks for a passkey or a code."""

from datetime import timedelta

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, RedirectURLMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST
from django.views.generic import FormView

from stillyou.django import record_authentication, require_owner, require_recent_owner, stillyou_exempt


@login_required
def show_home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html")


@login_required
@require_POST
@require_owner
def send_transfer(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", {"sent_amount": request.POST.get("amount")})


@login_required
@require_recent_owner(timedelta(minutes=5))
def show_statement(request: HttpRequest) -> HttpResponse:
    return HttpResponse("Balance: 100", content_type="text/plain")


@method_decorator(stillyou_exempt, name="dispatch")
class SignInView(LoginView):
    template_name = "credentials.html"

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        record_authentication(self.request)
        return response


class StepUpForm(forms.Form):
    password = forms.CharField(strip=False, widget=forms.PasswordInput)


@method_decorator([login_required, stillyou_exempt], name="dispatch")
class StepUpView(RedirectURLMixin, FormView):  # type: ignore[type-arg]  # FormView is generic only in the stubs.
    template_name = "credentials.html"
    form_class = StepUpForm
    next_page = "/"

    def form_valid(self, form: StepUpForm) -> HttpResponse:
        username = self.request.user.get_username()
        if not authenticate(self.request, username=username, password=form.cleaned_data["password"]):
            form.add_error("password", "The password is wrong.")
            return self.form_invalid(form)
        record_authentication(self.request)
        return super().form_valid(form)
