from django import template
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, url_name: str, title: str, *args: str, exact: bool = False) -> str:
    """A navigation link, marked as current on its own page and on those below it."""
    try:
        url = reverse(url_name, args=args)
    except NoReverseMatch:
        url = "#"
    path = context["request"].path
    current = path == url if exact else path.startswith(url)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", title)
