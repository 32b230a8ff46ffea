"""The security settings of `django-admin startproject`, unchanged, with stillyou added."""

import os
from pathlib import Path

BASE_DIR = Path(__file__).resolve().parent.parent

SECRET_KEY = os.environ["DJANGO_SECRET_KEY"]
DEBUG = True
ROOT_URLCONF = "bank.urls"
LOGIN_URL = "/sign-in/"
LOGIN_REDIRECT_URL = "/"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": BASE_DIR / "bank.sqlite"}}
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "bank",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "stillyou.django.RejectIntruderMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

STILLYOU_URL = os.environ.get("STILLYOU_URL", "http://127.0.0.1:8787")
STILLYOU_SERVICE_TOKEN = os.environ["STILLYOU_SERVICE_TOKEN"]

STATIC_URL = "static/"
STATICFILES_DIRS = [("stillyou", BASE_DIR / "node_modules/stillyou/dist")]
