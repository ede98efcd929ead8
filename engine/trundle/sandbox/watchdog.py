"""Ending a process whose robot hangs or crawls."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from trundle.sandbox import wire

_TICK_S = 0.05
_START_UP_S = 30.0
"""How long Trundle's own code in the sandbox may take."""


@dataclass(frozen=True)
class Bite:
    slot: int
    hung: bool
    """One call took too long. Otherwise, the calls were too slow on average."""


class Watchdog:
    """Time is counted in ticks of this thread, so suspending Trundle or the machine costs a robot nothing."""

    def __init__(self, running_slot: Callable[[], int], kill: Callable[[], None]) -> None:
        self._running_slot, self._kill = running_slot, kill
        self._request = 0
        self._limit_s = self._credit_s = 0.0
        self.waiting = False
        self.bite: Bite | None = None
        self._dismissed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def expect(self, limit_s: float, allowance_s: float) -> None:
        """An answer is now due. No one call may take `limit_s`, and all should fit in `allowance_s`.

        Unused allowance is saved up, to twice the limit, so only lasting slowness runs out of it.
        """
        saved_s = self._credit_s if self._credit_s < 2 * limit_s else 2 * limit_s
        self._limit_s, self._credit_s = limit_s, saved_s + allowance_s
        self._request += 1
        self.waiting = True

    def dismiss(self) -> None:
        self._dismissed.set()
        self._thread.join()

    def _watch(self) -> None:
        call, call_s = None, 0.0
        request, request_s = 0, 0.0
        while not self._dismissed.wait(_TICK_S):
            if not self.waiting:
                continue
            slot = self._running_slot()
            if request != self._request:
                request, request_s = self._request, 0.0
            if slot == wire.NOBODY:
                request_s += _TICK_S
                hung = request_s > _START_UP_S
            else:
                call_s = call_s + _TICK_S if call == (request, slot) else 0.0
                call = request, slot
                self._credit_s -= _TICK_S
                hung = call_s >= self._limit_s
            if hung or self._credit_s < 0:
                self.bite = Bite(slot, hung)
                self._kill()
                return
