"""A server-rendered Django app with one sensitive form."""
