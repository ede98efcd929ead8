// Prints how many microseconds 100 of each thing take.
#include <SoftwareSerial.h>

#define TIME(name, ...) { \
    Serial.flush(); \
    unsigned long start = micros(); \
    for (int i = 0; i < 100; i++) { __VA_ARGS__; } \
    unsigned long took = micros() - start; \
    Serial.print(F("\n=" name " ")); Serial.println(took); \
  }

volatile int n = 345, m = 7;
volatile long wide = 123456;
volatile float x = 1.7, y = 23.1, z;
volatile unsigned ticks;
SoftwareSerial radio(2, 4);

ISR(TIMER1_COMPA_vect) { ticks++; }

void setup() {
  Serial.begin(1000000);
  radio.begin(9600);
  TIME("pinMode", pinMode(7, OUTPUT))
  TIME("digitalWrite", digitalWrite(7, i & 1))
  TIME("digitalRead", m = digitalRead(8) + 7)
  TIME("analogWrite", analogWrite(9, i + 1))
  TIME("analogRead", n = analogRead(A0) + 345)
  n = 345, m = 7;
  TIME("millis", wide = millis())
  TIME("micros", wide = micros())
  TIME("delay", delay(1))
  TIME("delayMicroseconds", delayMicroseconds(50))
  TIME("map", wide = map(n, 0, 1023, 0, 255))
  TIME("random", wide = random(1000))
  TIME("int-division", ticks = n / m)
  TIME("long-division", ticks = wide / m)
  TIME("pid", z = x * n + y * (n - m))
  TIME("float-division", z = y / x)
  TIME("sin", z = sin(x))
  TIME("sqrt", z = sqrt(y))
  TIME("pow", z = pow(y, x))
  TIME("counting", for (volatile int j = 0; j < 20; j++))
  TIME("print-text", Serial.print("abcdefgh"))
  TIME("print-int", Serial.print(n))
  TIME("print-float", Serial.print(y))
  TIME("String", String text = "speed "; text += n)
  TIME("SoftwareSerial", radio.write('a'))
  Serial.flush();
  Serial.begin(9600);
  TIME("print-at-9600", Serial.print("abcdefgh"))
  ADCSRA = (ADCSRA & ~7) | _BV(ADPS2);
  TIME("fast-analogRead", n = analogRead(A0))
  TCCR1A = 0, TCCR1B = _BV(WGM12) | _BV(CS11), OCR1A = 999, TCNT1 = 0, TIMSK1 = _BV(OCIE1A);
  TIME("timer-interrupt", for (ticks = 0; !ticks;))
  TCCR0B = (TCCR0B & B11111000) | 2;
  TIME("quick-timer0", delayMicroseconds(1000))
  Serial.println("END");
}

void loop() {}
