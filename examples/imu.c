// Simulates an inertial measurement unit (IMU) at rest. Each axis has white noise, and a bias that
// drifts as a random walk. Prints 10 minutes of readings as CSV.
#include <math.h>
#include <stdio.h>

#include "tinygauss.h"

enum { RATE_HZ = 100, SECONDS = 600, AXES = 3 };

typedef struct {
    float noise_sigma, walk_sigma; // for one sample
    float bias[AXES];
    tg_rng rng;
} sensor;

// Takes the figures of a data sheet: noise density in units/sqrt(Hz), and bias random walk in
// units/sqrt(s). Each sensor has its own stream, so adding a sensor does not change the noise of
// the others.
static sensor make_sensor(float noise_density, float bias_walk, uint32_t stream) {
    const float root_rate = sqrtf(RATE_HZ);
    sensor made = {.noise_sigma = noise_density * root_rate, .walk_sigma = bias_walk / root_rate};
    tg_seed(&made.rng, 42, stream);
    return made;
}

static void measure(sensor *self, const float truth[AXES], float reading[AXES]) {
    for (int axis = 0; axis < AXES; axis++) {
        self->bias[axis] += self->walk_sigma * tg_normal(&self->rng);
        reading[axis] = truth[axis] + self->bias[axis] + self->noise_sigma * tg_normal(&self->rng);
    }
}

int main(void) {
    sensor gyroscope = make_sensor(2e-4f, 1e-4f, 0);     // rad/s
    sensor accelerometer = make_sensor(2e-3f, 3e-3f, 1); // m/s^2
    const float rotation[AXES] = {0, 0, 0}, gravity[AXES] = {0, 0, 9.81f};

    puts("time,gx,gy,gz,ax,ay,az");
    for (long step = 0; step < (long)RATE_HZ * SECONDS; step++) {
        float g[AXES], a[AXES];
        measure(&gyroscope, rotation, g);
        measure(&accelerometer, gravity, a);
        printf("%.2f,%.7f,%.7f,%.7f,%.6f,%.6f,%.6f\n", (double)step / RATE_HZ, g[0], g[1], g[2],
               a[0], a[1], a[2]);
    }
    return 0;
}
