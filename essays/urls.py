from django.urls import include, path

urlpatterns = [
    path("", include(f"essays.{part}.urls")) for part in ("writing", "marking", "exchange")
]
