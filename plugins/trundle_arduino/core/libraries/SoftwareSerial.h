#pragma once
#include <Arduino.h>

// It has no buffer for sending, so each byte takes its whole time.
class SoftwareSerial : public HardwareSerial {
 public:
  SoftwareSerial(uint8_t, uint8_t, bool = false) : HardwareSerial(false) {}
  bool listen() { return false; }
  bool stopListening() { return true; }
  bool isListening() { return true; }
  bool overflow() { return false; }
};
