#pragma once
#include <Arduino.h>

#define MAX_SENSOR_DISTANCE 500
#define US_ROUNDTRIP_CM 57
#define US_ROUNDTRIP_IN 146
#define NO_ECHO 0

class NewPing {
 public:
  NewPing(uint8_t trigger, uint8_t echo, unsigned most_cm = MAX_SENSOR_DISTANCE)
      : trigger_(trigger), echo_(echo), most_cm_(most_cm) {
    pinMode(trigger, OUTPUT);
    trundle::declare(trundle::SONAR, trigger, echo);
  }

  unsigned ping(unsigned most_cm = 0) {
    if (most_cm) most_cm_ = most_cm;
    pinMode(trigger_, OUTPUT), digitalWrite(trigger_, HIGH), delayMicroseconds(10), digitalWrite(trigger_, LOW);
    pinMode(echo_, INPUT);
    return pulseIn(echo_, HIGH, 450 + (min(most_cm_, MAX_SENSOR_DISTANCE) + 1) * US_ROUNDTRIP_CM);
  }
  unsigned long ping_cm(unsigned most_cm = 0) { return convert_cm(ping(most_cm)); }
  unsigned long ping_in(unsigned most_cm = 0) { return convert_in(ping(most_cm)); }

  // The echo has no noise, so any one is the median.
  unsigned long ping_median(uint8_t count = 5, unsigned most_cm = 0) {
    for (int done = 1; done < count; done++) delay(30);
    return ping(most_cm);
  }

  static unsigned convert_cm(unsigned us) { return us / US_ROUNDTRIP_CM; }
  static unsigned convert_in(unsigned us) { return us / US_ROUNDTRIP_IN; }

 private:
  uint8_t trigger_, echo_;
  unsigned most_cm_;
};
