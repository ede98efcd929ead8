// Prints the same on an Uno as in Trundle.
#include <EEPROM.h>
#include <Wire.h>
#include <util/atomic.h>

#define SHOW(x) (Serial.print(F(#x " = ")), Serial.println(x))

const char GREETING[] PROGMEM = "hello";
const int TABLE[] PROGMEM = {5, -7, 300};
const char *const NAMES[] PROGMEM = {GREETING};
volatile int zero = 0, seven = 7;
volatile long longZero = 0;
volatile float minus = -3.7;
int index, y1, time;
enum Way { LEFT, RIGHT };

void numbers() {
  SHOW(seven / zero); SHOW(-seven / zero); SHOW(seven % zero); SHOW(zero / zero); SHOW(70000L / longZero);
  SHOW(map(5, zero, zero, 10, 20)); SHOW(map(-5, zero, zero, 10, 20)); SHOW(map(512, 0, 1023, -255, 255));
  SHOW(constrain(minus, -2, 2)); SHOW(abs(minus)); SHOW(round(minus)); SHOW(sq(seven)); SHOW((byte)(int)minus);
  SHOW(sqrt(seven)); SHOW(pow(seven, 2)); SHOW(sin(radians(30))); SHOW(atan2(1, seven)); SHOW(fabs(minus));
  SHOW(floorf(minus)); SHOW(fmod(seven, 4)); SHOW(lround(minus)); SHOW(log(seven)); SHOW(isnan(sqrt(minus)));
  SHOW(B0101); SHOW(bitRead(seven, 3)); SHOW(bit(4)); SHOW(highByte(0x1234)); SHOW(word(1, 2));
  SHOW(random(100)); SHOW(random(-5, 5)); SHOW(rand());
  randomSeed(42);
  SHOW(random(1000000));
  SHOW(pgm_read_byte(GREETING + 1)); SHOW((int)pgm_read_word(&TABLE[1])); SHOW(strlen_P((char *)pgm_read_word(NAMES)));
  SHOW(isDigit('4')); SHOW((char)toUpperCase('q')); SHOW(A0); SHOW(digitalPinToInterrupt(3));
}

void printing() {
  SHOW(1.0 / zero); SHOW(1e10); SHOW(0.995); SHOW(-0.001); SHOW('x'); SHOW((byte)200); SHOW(4000000000UL); SHOW(true);
  Serial.println(255, HEX); Serial.println(5, BIN); Serial.println(-1, HEX); Serial.println(PI, 4);
  Serial.println(2.5, 0); Serial.write(65); Serial.write("bc"); Serial.println();
  char text[40];
  SHOW(itoa(-255, text, 10)); SHOW(itoa(-1, text, 16)); SHOW(dtostrf(3.14159, 8, 3, text)); SHOW(dtostrf(2.5, -4, 0, text));
  sprintf(text, "%3d|%-3s|%05ld|%x|%c", 4, "a", 99L, 255, 'z');
  SHOW(text); SHOW(atoi(" -12x")); SHOW(atof("1.5e2")); SHOW(strrev(strupr(text))); SHOW(strtok(text, "|"));
}

void strings() {
  String s = "  Line Follower ";
  s.trim();
  SHOW(s.length()); SHOW(s.indexOf('l')); SHOW(s.lastIndexOf("l")); SHOW(s.indexOf("x")); SHOW(s.substring(5));
  SHOW(s.substring(4, 1)); SHOW(s.startsWith("Line")); SHOW(s.endsWith("A very long Line Follower")); SHOW(s[2]);
  SHOW(s + 1 + 'c' + 2.5 + F("!")); SHOW("<" + s + ">"); SHOW(String(255, HEX)); SHOW(String(1.0 / 3, 4)); SHOW(String(-5));
  SHOW(String("42.7x").toInt()); SHOW(String("-1.25").toFloat()); SHOW(s == "Line Follower"); SHOW(s < "M");
  SHOW(s.equalsIgnoreCase("LINE follower")); SHOW(s.charAt(99) + 0); SHOW(String('a') + String(7L));
  s.replace("l", "LL"); s.remove(0, 2); s.setCharAt(0, '_'); s += 3; s.toUpperCase();
  SHOW(s);
  char part[5];
  s.toCharArray(part, sizeof part);
  SHOW(part);
  s = 'c';
  SHOW(s);
}

void hardware() {
  pinMode(8, OUTPUT); digitalWrite(8, HIGH); pinMode(9, INPUT_PULLUP);
  SHOW(PORTB); SHOW(DDRB); SHOW(digitalRead(8));
  DDRD |= B11110000; PORTD = (PORTD & 15) | _BV(PD5);
  SHOW(digitalRead(5));
  PIND = 1 << 5;
  SHOW(digitalRead(5));
  *portOutputRegister(digitalPinToPort(7)) |= digitalPinToBitMask(7);
  SHOW(digitalRead(7));
  analogWrite(4, 127); SHOW(digitalRead(4)); analogWrite(4, 128); SHOW(digitalRead(4));
  analogWrite(3, 300); SHOW(OCR2B); SHOW(TCCR2A); SHOW(TCCR1B); SHOW(TCCR0A); SHOW(ADCSRA);
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { index = SREG & 128; }
  SHOW(index); SHOW(SREG & 128);
  int stored = -2;
  EEPROM.put(0, stored); EEPROM.put(2, 1.5f); EEPROM[9] = 3;
  float back;
  SHOW(EEPROM.get(0, y1)); SHOW(EEPROM.get(2, back)); SHOW(EEPROM.read(8)); SHOW(EEPROM.read(9)); SHOW(EEPROM.length());
}

// None of this is C++, but the Arduino IDE builds it.
struct Gauge { int Gauge::level() { return 3; } };
int named(Way way) { return way; }
Way other(Way way) { return 1 - way; }
int length(char *text) { return strlen(text); }
void early() { return 0; }

void permissive() {
  Way way = 1;
  way = way - 1;
  const char *fixed = "abc";
  byte bytes[] = {'h', 'i', 0}, narrowed[] = {seven};
  int *block = malloc(4), count = 3, listed[count] = {1, 2, 3};
  char letter = 'a', full[3] = "abc";
  switch (count) {
    case 3: const int twice = count << 1, more = twice + 1; SHOW(more); break;
    case 4: SHOW(4);
  }
  asm volatile("nop\n\t");
  unsigned long forgot = millis;
  SHOW(full[2]); SHOW(millis == 9999); SHOW(forgot != 0);
  SHOW(way); SHOW(named(1)); SHOW(other(way)); SHOW(length(fixed)); SHOW(length(bytes)); SHOW(letter == "a");
  SHOW(Gauge().level()); SHOW(listed[2]); SHOW(narrowed[0]);
}

void setup() {
  Serial.begin(115200);
  numbers(); printing(); strings(); hardware(); permissive();
  Serial.println("END");
}

void loop() {}
