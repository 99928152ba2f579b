// An interrupt handler and the main loop each draw from their own stream. They need no lock, and
// each gets the same samples whenever the interrupts happen.
#include <stdio.h>

#include "cortex_m/systick.h"
#include "tinygauss.h"

enum { SEED = 42, MAIN_STREAM = 0, INTERRUPT_STREAM = 1 };
enum { TICK_HZ = 20000, TICKS = 200, BLOCK = 1000, BLOCKS = 1000 };

static tg_rng main_rng, interrupt_rng;

static volatile int ticks;
static volatile float interrupt_power;

void SysTick_Handler(void) {
    const float dither = tg_normal(&interrupt_rng);
    interrupt_power += dither * dither / TICKS;
    if (++ticks == TICKS) {
        systick_stop();
    }
}

int main(void) {
    tg_seed(&main_rng, SEED, MAIN_STREAM);
    tg_seed(&interrupt_rng, SEED, INTERRUPT_STREAM);
    systick_start(TICK_HZ);

    double main_power = 0;
    int interrupted_fills = 0;
    for (int block = 0; block < BLOCKS; block++) {
        static float noise[BLOCK];
        const int ticks_before = ticks;
        tg_ziggurat_f32(&main_rng, noise, BLOCK, 0.0f, 1.0f);
        interrupted_fills += ticks != ticks_before;

        float energy = 0;
        for (int i = 0; i < BLOCK; i++) {
            energy += noise[i] * noise[i];
        }
        main_power += (double)energy / BLOCK / BLOCKS;
    }
    while (ticks < TICKS) {
    }

    // In Python, tinygauss.Generator(SEED, stream) gives the same samples as either stream. To
    // check that, compare the next sample of each, which is printed here.
    printf("main loop: %d samples, power %.5f, next %.9g\n", BLOCK * BLOCKS, main_power,
           tg_normal(&main_rng));
    printf("interrupt: %d samples, power %.5f, next %.9g\n", ticks, interrupt_power,
           tg_normal(&interrupt_rng));
    printf("%d fills were interrupted\n", interrupted_fills);
    return 0;
}
