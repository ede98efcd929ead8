"""From what a program puts on its pins to the speed of a wheel. docs/bodies.md has the equations."""

import math

from trundle.jit import Record, inline
from trundle.robot.signals import OUTPUT, PWM, SERVO, SERVO_STOP_US
from trundle.sim.kernel.layout import FULL_DRIVE, LEFT_REVERSED, OK


@inline
def _duty(run: Record, pin: int, unwired: float) -> float:
    """The share of the time for which a pin is high."""
    if pin < 0:
        return unwired
    kind = run.kind[pin]
    if kind == PWM:
        return min(max(float(run.value[pin]) / 255, 0.0), 1.0)
    return 1.0 if kind == OUTPUT and run.value[pin] != 0 else 0.0


@inline
def command(model: Record, run: Record, wheel: int) -> tuple[float, bool]:
    """What a motor is told, in µs from the stop, and whether its leads are open so that it coasts."""
    motor = model.motors[wheel]
    if run.direct:
        return (run.pulse[wheel] - SERVO_STOP_US) * motor.pulse_sign, False
    if motor.servo >= 0:
        if run.kind[motor.servo] == SERVO:
            return float(run.value[motor.servo]) - SERVO_STOP_US, False
        return 0.0, True
    if _duty(run, motor.standby, 1.0) < 0.5:
        return 0.0, True
    if _duty(run, motor.brake, 0.0) >= 0.5:
        return 0.0, False
    if motor.port >= 0:
        return float(run.shield[motor.port]) / 255 * FULL_DRIVE, run.shield[motor.port] == 0
    if motor.pwm >= 0:
        return _duty(run, motor.pwm, 0.0) * (2 * _duty(run, motor.dir, 1.0) - 1) * FULL_DRIVE, False
    one, other, enable = _duty(run, motor.in1, 0.0), _duty(run, motor.in2, 0.0), _duty(run, motor.enable, 1.0)
    both_low = one == 0 and other == 0
    coasts = both_low if model.both_low_coasts else enable == 0 or (both_low and motor.in2 < 0)
    return enable * (one - other) * FULL_DRIVE, coasts


@inline
def turn_wheel(model: Record, run: Record, wheel: int, dt: int) -> tuple[float, float]:
    """Its mean speed over a step, in mm/s, and how hard it is told to go forward."""
    told, coasts = command(model, run, wheel)
    per_us = model.motors[wheel].speed_per_us * (-1 if run.twist & (LEFT_REVERSED << wheel) else 1)
    driven = abs(told) * run.battery > model.dead_band
    if run.outcome == OK:
        run.most_command[wheel] = max(run.most_command[wheel], abs(told))
    if driven:
        run.driven_at = run.time
    noisy = told
    if driven or run.direct or model.motors[wheel].servo >= 0:
        noisy += run.next_pulse_noise[wheel]
    drive = min(abs(noisy), model.pulse_limit) * run.battery
    if model.dead_band > 0:
        drive = max(drive - model.dead_band, 0.0) * FULL_DRIVE / (FULL_DRIVE - model.dead_band)
    mean = target = math.copysign(drive, noisy) * per_us * run.gain[wheel]

    lag = model.coast_lag if coasts else model.lag
    gap, run.speed[wheel] = run.speed[wheel] - target, target
    if lag > 0 and abs(gap) > 1e-9:
        closed = -math.expm1(-dt / lag)
        run.speed[wheel] += gap * (1 - closed)
        mean += gap * closed * lag / dt
    pin = model.encoder_pin[wheel]
    if pin >= 0:
        counted = mean if model.encoder_signed[wheel] else abs(mean)
        run.rolled[wheel] += counted * dt * 1e-6
        run.level[pin] = math.floor(run.rolled[wheel] * model.counts_per_mm + 0.5)
        run.levels_changed = True
    return mean, told * per_us * driven
