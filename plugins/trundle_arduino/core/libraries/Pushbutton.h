#pragma once
#include <Arduino.h>

#define PULL_UP_DISABLED 0
#define PULL_UP_ENABLED 1
#define DEFAULT_STATE_LOW 0
#define DEFAULT_STATE_HIGH 1
#define ZUMO_BUTTON 12

// Simulated buttons do not bounce, so all that is left of debouncing is its delay.
class Pushbutton {
 public:
  Pushbutton(uint8_t pin, uint8_t pull_up = PULL_UP_ENABLED, uint8_t resting = DEFAULT_STATE_HIGH)
      : pin_(pin), pull_up_(pull_up), resting_(resting) {}

  bool isPressed() {
    if (!begun_) begun_ = true, pinMode(pin_, pull_up_ ? INPUT_PULLUP : INPUT), trundle::declare(trundle::BUTTON, pin_);
    return digitalRead(pin_) != resting_;
  }
  void waitForPress() { wait_for(true); }
  void waitForRelease() { wait_for(false); }
  void waitForButton() { waitForPress(), waitForRelease(); }
  bool getSingleDebouncedPress() { return rose(isPressed(), was_pressed_); }
  bool getSingleDebouncedRelease() { return rose(!isPressed(), was_released_); }

 private:
  void wait_for(bool pressed) {
    while (isPressed() != pressed) delayMicroseconds(100);
    delay(10);
  }
  static bool rose(bool state, bool &before) {
    bool result = state && !before;
    return before = state, result;
  }
  uint8_t pin_;
  bool pull_up_, resting_, begun_ = false, was_pressed_ = true, was_released_ = true;
};
