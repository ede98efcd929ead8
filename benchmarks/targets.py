"""Printing figures beside their targets."""


class Targets:
    def __init__(self):
        self.missed = False

    def at_least(self, name, value, target):
        self._show(name, value, f">= {target:g}", value >= target)

    def at_most(self, name, value, target):
        self._show(name, value, f"<= {target:g}", value <= target)

    def _show(self, name, value, target, met):
        self.missed |= not met
        print(f"{name:<62} {value:>8.2f}   target {target:<8} {'met' if met else 'MISSED'}", flush=True)
