#pragma once
#include <QTRSensors.h>

#define ZUMO_SENSOR_ARRAY_DEFAULT_EMITTER_PIN 2

class ZumoReflectanceSensorArray : public QTRSensorsRC {
 public:
  ZumoReflectanceSensorArray() = default;
  ZumoReflectanceSensorArray(uint8_t emitter) { init(emitter); }
  ZumoReflectanceSensorArray(const uint8_t *pins, uint8_t count, unsigned timeout = 2000, uint8_t emitter = 2)
      : QTRSensorsRC(pins, count, timeout, emitter) {}

  void init(const uint8_t *pins, uint8_t count, unsigned timeout = 2000, uint8_t emitter = 2) {
    QTRSensorsRC::init(pins, count, timeout, emitter);
  }
  void init(uint8_t emitter = 2) {
    const uint8_t pins[] = {4, A3, 11, A0, A2, 5};
    init(pins, sizeof pins, 2000, emitter);
  }
};
