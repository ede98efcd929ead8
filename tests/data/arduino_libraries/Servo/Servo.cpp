#include "Servo.h"

static Servo *servos[8];
static uint8_t count, turn;

// Each servo has an eighth of 20 ms: first its pulse, and then a pause.
ISR(TIMER1_COMPB_vect) {
  if (turn < count) digitalWrite(servos[turn]->pin, LOW);
}

ISR(TIMER1_COMPA_vect) {
  turn = (turn + 1) % 8;
  if (turn < count) OCR1B = servos[turn]->ticks, digitalWrite(servos[turn]->pin, HIGH);
}

uint8_t Servo::attach(int number) {
  pinMode(pin = number, OUTPUT);
  servos[count] = this;
  TCCR1A = 0, TCCR1B = _BV(WGM12) | _BV(CS11), OCR1A = 4999, TIMSK1 = _BV(OCIE1A) | _BV(OCIE1B);
  return count++;
}
