"""The page's endpoint: `path("stillyou/", include("stillyou.django.urls"))`."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from stillyou.django._adapter import convert_request, convert_response, get_client, identify_user
from stillyou.django._guards import stillyou_exempt


# The service checks the Origin of each POST, and sets `frame-ancestors` on the one document that it serves.
@csrf_exempt
@xframe_options_exempt
@login_not_required
@stillyou_exempt
def forward_request(request: HttpRequest, route: str) -> HttpResponse:
    response = get_client().forward_request(identify_user(request), convert_request(request), request.body)
    # A poll can carry the session cookie that a step-up has just replaced. `SessionMiddleware` would then
    # delete the cookie by name, and with it the new session.
    request.COOKIES.pop(settings.SESSION_COOKIE_NAME, None)
    return convert_response(response)


app_name = "stillyou"
urlpatterns = [path("<slug:route>", forward_request)]
