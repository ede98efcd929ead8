#pragma once
#include <Arduino.h>

#define MIN_PULSE_WIDTH 544
#define MAX_PULSE_WIDTH 2400
#define DEFAULT_PULSE_WIDTH 1500
#define INVALID_SERVO 255

class Servo {
 public:
  uint8_t attach(int pin, int shortest = MIN_PULSE_WIDTH, int longest = MAX_PULSE_WIDTH) {
    if (pin != pin_) detach();
    pin_ = pin, shortest_ = shortest, longest_ = longest;
    trundle::spend(trundle::PIN_MODE), trundle::take_timer_for_servos(), trundle::write_pulse(pin_, pulse_);
    return 0;
  }
  void detach() { trundle::write_pulse(pin_, 0), pin_ = INVALID_SERVO; }
  bool attached() { return pin_ != INVALID_SERVO; }

  // An angle, or a pulse if it is too large for one.
  void write(int value) {
    writeMicroseconds(value < MIN_PULSE_WIDTH ? map(constrain(value, 0, 180), 0, 180, shortest_, longest_) : value);
  }
  TRUNDLE_INLINE void writeMicroseconds(int pulse) {
    trundle::spend_quietly(trundle::SERVO_WRITE), trundle::acting();
    if (pulse == pulse_) return;
    pulse_ = constrain(pulse, shortest_, longest_);
    trundle::write_pulse(pin_, pulse_);
  }
  int read() { return map(pulse_ + 1, shortest_, longest_, 0, 180); }
  int readMicroseconds() { return pulse_; }

 private:
  uint8_t pin_ = INVALID_SERVO;
  int pulse_ = DEFAULT_PULSE_WIDTH, shortest_ = MIN_PULSE_WIDTH, longest_ = MAX_PULSE_WIDTH;
};
