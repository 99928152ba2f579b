// Prints a noisy reading every 20 ms, for Tools > Serial Plotter.
// On an AVR the tables take 4.2 KB of RAM. A Mega has enough RAM for that, but an Uno does not.
#include <tinygauss.h>

tg_rng rng;

void setup() {
    Serial.begin(115200);
    tg_seed(&rng, 42, 0); // the same seed gives the same noise on every board
}

void loop() {
    const float mean = 20.0f, sigma = 0.5f;
    Serial.println(mean + sigma * tg_normal(&rng), 4);
    delay(20);
}
