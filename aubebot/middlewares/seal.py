"""The boundary between other people's middlewares and ours."""

from scrapy import Request
from scrapy.http import Response

from aubebot.line import other_components, seal
from aubebot.line.component import Component


class Seal(Component):
    """A changed request stops here, before it is recorded. The handler checks once more."""

    def process_request(self, request: Request) -> None:
        other_components.check_unchanged(request, self.run.stats)

    def process_response(self, request: Request, response: Response) -> Response:
        seal.put_on(response)
        return response
