from django.urls import path

from essays import views

urlpatterns = [path("essays/<int:essay_id>/", views.essay, name="essay")]
