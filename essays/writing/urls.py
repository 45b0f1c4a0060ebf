from django.urls import include, path

from essays.writing.views import assignments, dates, editor, reassigning, uploads, versions

of_assignment = [
    path("edit/", assignments.edit, name="assignment-edit"),
    path("delete/", assignments.delete, name="assignment-delete"),
    path("scale/", assignments.edit_scale, name="assignment-scale"),
    path("dates/", dates.dates, name="assignment-dates"),
]
of_learner = [
    path("", editor.write, name="write"),
    path("draft/", editor.autosave, name="write-draft"),
    path("uploads/<int:upload_id>/", uploads.check, name="write-upload"),
    path("versions/<int:number>/file/", versions.own_original, name="write-original"),
]

urlpatterns = [
    path("essays/", assignments.index, name="assignments"),
    path("essays/new/", assignments.new, name="assignment-new"),
    path("essays/assignments/<slug:assignment_slug>/", include(of_assignment)),
    path("essays/<int:essay_id>/versions/", versions.versions, name="essay-versions"),
    path("essays/<int:essay_id>/swap/<int:other_id>/", reassigning.swap, name="essay-swap"),
    path("essays/<int:essay_id>/remove/", reassigning.remove, name="essay-remove"),
    path(
        "essays/<int:essay_id>/versions/<int:number>/file/",
        versions.original,
        name="essay-original",
    ),
    path("write/<slug:assignment_slug>/", include(of_learner)),
]
