from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lms import terms
from lms.api.errors import Conflict
from lms.api.scope import CourseView
from lms.archives import Archived


class NewTermSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(
        max_length=terms.LONGEST_NAME,
        required=False,
        write_only=True,
        help_text="Of the term that ends. It follows the archive's title.",
    )
    drop_unsent_grades = serializers.BooleanField(
        required=False,
        write_only=True,
        help_text="End the term even if some grades have not reached the LMS. They never will.",
    )
    course = serializers.SlugField(read_only=True, help_text="The new term keeps the slug.")
    archive = serializers.SlugField(read_only=True, help_text="The slug of the term that ended.")


class NewTerm(CourseView):
    serializer_class = NewTermSerializer

    @extend_schema(
        operation_id="courses_terms_create",
        summary="Start a new term",
        description="Archives the learners and their work as a read-only course. Texts, scales "
        "and assignments stay at their addresses, without due dates. A course with no learners "
        "answers 409, as does one with grades that have not reached its LMS.",
        responses={201: NewTermSerializer},
        examples=[
            OpenApiExample("A name", {"name": "Autumn 2026"}, request_only=True),
            OpenApiExample(
                "Both terms",
                {"course": "german", "archive": "german-2026-12"},
                response_only=True,
                status_codes=["201"],
            ),
        ],
    )
    def post(self, request: Request, slug: str) -> Response:
        asked = self.get_serializer(data=request.data)
        asked.is_valid(raise_exception=True)
        try:
            course, archive = terms.start_new_term(self.course, by=self.key, **asked.validated_data)
        except (Archived, terms.NothingToArchive) as refusal:
            raise Conflict(terms.NothingToArchive().message, "no_learners") from refusal
        except terms.GradesUnsent as refusal:
            raise Conflict(refusal.message, "unsent_grades") from refusal
        both = {"course": course.slug, "archive": archive.slug}
        return Response(both, status=201, headers=self.location(""))
