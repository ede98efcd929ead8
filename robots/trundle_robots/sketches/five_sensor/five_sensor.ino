// Steers by the line's position under five analog sensors. Try it fast, with and without Kd.
const int SENSORS[] = {A0, A1, A2, A3, A4};
const int LEFT_IN1 = 7, LEFT_IN2 = 8, LEFT_ENABLE = 9;
const int RIGHT_IN1 = 4, RIGHT_IN2 = 5, RIGHT_ENABLE = 10;
const int WHITE = 150;

int cruise = 150;
float Kp = 70;
float Kd = 5;

float error, smoothed;
unsigned long lastMicros;

void setup() {
  const int outputs[] = {LEFT_IN1, LEFT_IN2, LEFT_ENABLE, RIGHT_IN1, RIGHT_IN2, RIGHT_ENABLE};
  for (int pin : outputs) pinMode(pin, OUTPUT);
}

void loop() {
  int total = 0, moment = 0;
  for (int i = 0; i < 5; i++) {
    int darkness = analogRead(SENSORS[i]) - WHITE;
    if (darkness > 0) {
      total += darkness;
      moment += darkness * (i - 2);
    }
  }
  if (total > 100) error = (float)moment / total;  // off the bar, the line is taken to be where it was

  unsigned long now = micros();
  float seconds = (now - lastMicros) / 1e6;
  lastMicros = now;
  float slope = (error - smoothed) / (0.015 + seconds);  // through a filter, for the sensors' noise
  smoothed += slope * seconds;

  int steer = Kp * error + Kd * slope;
  drive(LEFT_IN1, LEFT_IN2, LEFT_ENABLE, cruise + steer);
  drive(RIGHT_IN1, RIGHT_IN2, RIGHT_ENABLE, cruise - steer);
}

void drive(int in1, int in2, int enable, int speed) {
  digitalWrite(in1, speed > 0);
  digitalWrite(in2, speed < 0);
  analogWrite(enable, min(abs(speed), 255));
}
