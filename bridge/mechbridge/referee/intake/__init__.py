"""From a socket message or a chat line to a request, and to whatever deals with it."""
