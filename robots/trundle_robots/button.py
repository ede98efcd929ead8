from trundle import PinMode
from trundle_robots.three_way import ThreeWay

BUTTON, LED = 2, 11


class Button(ThreeWay):
    """Three-way with a button on pin 2 that stops and starts it, and an LED that blinks as it drives."""

    def setup(self) -> None:
        super().setup()
        self.pin_mode(BUTTON, PinMode.INPUT_PULLUP)
        self.pin_mode(LED, PinMode.OUTPUT)
        self.driving = True  # nobody presses the button in a batch, so do not wait for it
        self.was_pressed = False

    def loop(self) -> None:
        pressed = not self.digital_read(BUTTON)  # a pull-up reads high until it is pressed
        if pressed and not self.was_pressed:
            self.driving = not self.driving
            speed = self.fast if self.driving else 0
            self.drive(speed, speed)
            print(f"{'started' if self.driving else 'stopped'} at {self.millis() / 1000:.1f} s")
        self.was_pressed = pressed

        self.digital_write(LED, not self.driving or self.millis() % 1000 < 500)
        if self.driving:
            super().loop()

    @property
    def internal_state(self) -> str:
        return super().internal_state if self.driving else "stopped: press the button"
