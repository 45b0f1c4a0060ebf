from django.urls import include, path

urlpatterns = [
    path("", include(f"comprehension.{part}.urls"))
    for part in ("texts", "game", "reading", "insights")
]
