from django.urls import include, path

from bank import views

urlpatterns = [
    path("stillyou/", include("stillyou.django.urls")),
    path("sign-in/", views.SignInView.as_view()),
    path("step-up/", views.StepUpView.as_view()),
    path("transfer/", views.send_transfer),
    path("statement/", views.show_statement),
    path("", views.show_home),
]
