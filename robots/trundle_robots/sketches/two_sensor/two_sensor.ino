// Keeps the line between the two sensors of an L298N kit, and turns towards the one that sees it.
const int LEFT_SENSOR = A0, RIGHT_SENSOR = A1;
const int LEFT_IN1 = 7, LEFT_IN2 = 8, LEFT_ENABLE = 9;
const int RIGHT_IN1 = 4, RIGHT_IN2 = 5, RIGHT_ENABLE = 10;

int cruise = 140;
int outer = 170;
int inner = -110;

void setup() {
  const int outputs[] = {LEFT_IN1, LEFT_IN2, LEFT_ENABLE, RIGHT_IN1, RIGHT_IN2, RIGHT_ENABLE};
  for (int pin : outputs) pinMode(pin, OUTPUT);
}

void loop() {
  bool leftDark = digitalRead(LEFT_SENSOR), rightDark = digitalRead(RIGHT_SENSOR);
  if (leftDark == rightDark) {  // the line is between them, or this is a crossing
    steer(cruise, cruise);
  } else if (leftDark) {
    steer(inner, outer);
  } else {
    steer(outer, inner);
  }
  delay(1);
}

void steer(int left, int right) {
  drive(LEFT_IN1, LEFT_IN2, LEFT_ENABLE, left);
  drive(RIGHT_IN1, RIGHT_IN2, RIGHT_ENABLE, right);
}

void drive(int in1, int in2, int enable, int speed) {
  digitalWrite(in1, speed > 0);
  digitalWrite(in2, speed < 0);
  analogWrite(enable, min(abs(speed), 255));
}
