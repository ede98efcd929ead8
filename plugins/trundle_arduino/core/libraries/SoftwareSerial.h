#pragma once
#include <Arduino.h>

// It has no buffer for sending, so each byte takes its whole time.
class SoftwareSerial : public HardwareSerial {
 public:
  SoftwareSerial(uint8_t receive, uint8_t transmit, bool = false) : HardwareSerial(false) {
    trundle::declare(trundle::SERIAL_PORT, receive, transmit);
  }
  bool listen() { return false; }
  bool stopListening() { return true; }
  bool isListening() { return true; }
  bool overflow() { return false; }
};
