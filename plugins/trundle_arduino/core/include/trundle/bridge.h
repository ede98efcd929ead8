// One half of an H-bridge chip, for the libraries that drive one.
#pragma once
#include <Arduino.h>

namespace trundle {

struct Bridge {
  uint8_t in1, in2, enable, standby;  // 255 for one that is not wired

  Bridge(uint8_t in1, uint8_t in2, uint8_t enable, uint8_t standby = 255)
      : in1(in1), in2(in2), enable(enable), standby(standby) {
    const uint8_t all[] = {in1, in2, enable, standby};
    for (uint8_t pin : all) pinMode(pin, OUTPUT);
    declare(BRIDGE, in1, in2, enable, standby);
  }

  void set(bool one, bool other, int duty) const {
    digitalWrite(in1, one), digitalWrite(in2, other), analogWrite(enable, duty);
  }
};

}  // namespace trundle
