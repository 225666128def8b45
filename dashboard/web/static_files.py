"""Serves the bundle. ServeStatic is asynchronous, so only its own requests go through it."""

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

from dashboard.web.policy import Handler


def static_files(get_response: Handler) -> Handler:
    serve: Handler = async_to_sync(ServeStaticMiddleware(sync_to_async(get_response)))

    def respond(request: HttpRequest) -> HttpResponseBase:
        return (serve if request.path_info.startswith(settings.STATIC_URL) else get_response)(request)

    return respond
