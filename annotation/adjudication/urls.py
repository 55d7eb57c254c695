from django.urls import path

from annotation.adjudication import api, pattern_api, pattern_views, views

CASES = "api/projects/<slug:slug>/cases/"
PATTERNS = "api/projects/<slug:slug>/disputed-patterns/"
PAGES = "p/<slug:slug>/adjudicate/"

urlpatterns = [
    path(PAGES, views.adjudicate, name="adjudicate"),
    path(f"{PAGES}patterns/", pattern_views.pattern, name="pattern"),
    path(f"{PAGES}patterns/<int:batch_id>/undo/", pattern_views.undo_pattern, name="undo_pattern"),
    path(f"{PAGES}mentions/<int:mention_id>/", views.mention_history, name="mention_history"),
    path(f"{PAGES}mentions/<int:mention_id>/next-form/", views.next_form, name="next_form"),
    path(PATTERNS, pattern_api.patterns, name="api_disputed_patterns"),
    path(f"{PATTERNS}cases/", pattern_api.pattern_cases, name="api_pattern_cases"),
    path(f"{PATTERNS}rulings/", pattern_api.pattern_ruling, name="api_pattern_ruling"),
    path(f"{PATTERNS}rulings/<int:batch_id>/undo/", pattern_api.undo_pattern, name="api_undo_pattern"),
    path(f"{CASES}<int:mention_id>/history/", api.history, name="api_mention_history"),
    path(f"{CASES}<int:mention_id>/comments/", api.comment, name="api_mention_comments"),
    path(CASES, api.queue, name="api_cases"),
    path(f"{CASES}<int:mention_id>/", api.case, name="api_case"),
    path(f"{CASES}<int:mention_id>/ruling/", api.ruling, name="api_ruling"),
    path(f"{CASES}<int:mention_id>/undo/", api.undo, name="api_undo_ruling"),
]
