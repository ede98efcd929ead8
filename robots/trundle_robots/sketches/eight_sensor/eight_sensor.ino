// Calibrates eight RC sensors until its button is pressed, and then races with a PD controller.
const int COUNT = 8;
const int SENSORS[COUNT] = {A0, A1, A2, A3, A4, A5, 11, 12};
const int LEFT_IN1 = 7, LEFT_IN2 = 6, LEFT_PWM = 9;
const int RIGHT_IN1 = 4, RIGHT_IN2 = 5, RIGHT_PWM = 10;
const int BUTTON = 2, STANDBY = 8;
const int LONGEST_US = 1200;

int cruise = 100;
float Kp = 35;
float Kd = 1.5;

int times[COUNT], white[COUNT], black[COUNT];
float error, smoothed;
unsigned long lastMicros;

void setup() {
  const int outputs[] = {LEFT_IN1, LEFT_IN2, LEFT_PWM, RIGHT_IN1, RIGHT_IN2, RIGHT_PWM, STANDBY};
  for (int pin : outputs) pinMode(pin, OUTPUT);
  pinMode(BUTTON, INPUT_PULLUP);
  calibrate();
  digitalWrite(STANDBY, HIGH);
  lastMicros = micros();
}

void loop() {
  readSensors();
  float total = 0, moment = 0;
  for (int i = 0; i < COUNT; i++) {
    float darkness = (float)(times[i] - white[i]) / (black[i] - white[i] + 1) - 0.1;
    if (darkness > 0) {
      total += darkness;
      moment += darkness * (i - 3.5);
    }
  }
  if (total > 0.2) error = moment / total;  // off the bar, the line is taken to be where it was

  unsigned long now = micros();
  float seconds = (now - lastMicros) / 1e6;
  lastMicros = now;
  float slope = (error - smoothed) / (0.005 + seconds);
  smoothed += slope * seconds;

  int steer = Kp * error + Kd * slope;
  drive(LEFT_IN1, LEFT_IN2, LEFT_PWM, cruise + steer);
  drive(RIGHT_IN1, RIGHT_IN2, RIGHT_PWM, cruise - steer);
}

void calibrate() {
  for (int i = 0; i < COUNT; i++) white[i] = LONGEST_US;
  while (digitalRead(BUTTON) == HIGH) {
    readSensors();
    for (int i = 0; i < COUNT; i++) {
      white[i] = min(white[i], times[i]);
      black[i] = max(black[i], times[i]);
    }
  }
}

// Charge every sensor, and time how long each takes to run down. The darker the floor, the longer.
void readSensors() {
  for (int pin : SENSORS) {
    pinMode(pin, OUTPUT);
    digitalWrite(pin, HIGH);
  }
  delayMicroseconds(10);
  unsigned long start = micros();
  for (int pin : SENSORS) pinMode(pin, INPUT);
  for (int elapsed = 0; elapsed < LONGEST_US; elapsed = micros() - start) {
    for (int i = 0; i < COUNT; i++) {
      if (digitalRead(SENSORS[i]) == HIGH) times[i] = elapsed;
    }
  }
}

void drive(int in1, int in2, int enable, int speed) {
  digitalWrite(in1, speed > 0);
  digitalWrite(in2, speed < 0);
  analogWrite(enable, min(abs(speed), 255));
}
