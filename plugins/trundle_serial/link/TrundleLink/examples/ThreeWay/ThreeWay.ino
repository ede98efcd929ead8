// Upload this, and then:  trundle view serial:PORT
#include <TrundleLink.h>  // the last include. For a real robot, write Servo.h in its place

const int INNER_LEFT = 4, CENTRE = 5, INNER_RIGHT = 6;

int cruise = 100;  // how far the pulses are from the stop, in microseconds
int turn = 110;    // how much the inner wheel slows in a turn

Servo leftServo, rightServo;

void setup() {
  leftServo.attach(12);
  rightServo.attach(13);
  drive(cruise, cruise);
}

void loop() {
  // A sensor reads LOW over the line. With none over it, the last command stands.
  if (digitalRead(CENTRE) == LOW) {
    drive(cruise, cruise);
  } else if (digitalRead(INNER_LEFT) == LOW) {
    drive(cruise - turn, cruise);
  } else if (digitalRead(INNER_RIGHT) == LOW) {
    drive(cruise, cruise - turn);
  }
  delay(6);
}

void drive(int left, int right) {
  leftServo.writeMicroseconds(1500 + left);
  rightServo.writeMicroseconds(1500 - right);  // this servo is mounted the other way round
}
