"""What a run has seen of our own connection to the network."""

from aubebot.line.fetch import NoConnection


class Link:
    def __init__(self) -> None:
        self.has_worked = False
        # The hosts that gave no answer since anyone last did, and why if nothing was connected to.
        self.silent: dict[str, NoConnection | None] = {}
        self.is_down = False  # the verdict, at the end of the run

    def note_silence(self, host: str, cause: NoConnection | None) -> None:
        self.silent[host] = cause

    def note_answer(self, host: str) -> None:
        """A service on this machine, or at a bare address, answers without the resolver too."""
        if is_a_name(host):
            self.has_worked = True
            self.silent.clear()
        else:
            self.silent = {name: cause for name, cause in self.silent.items() if is_a_name(name)}
            self.has_worked = self.has_worked or not self.silent


def is_a_name(host: str) -> bool:
    return host != "localhost" and ":" not in host and not host[-1:].isdigit()
