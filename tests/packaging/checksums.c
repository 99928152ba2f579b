// Prints the CRC-32 of each job's samples. The test writes jobs.h.
#include <stdio.h>
#include <string.h>

#include "job.h"

typedef struct {
    const char *method;
    const char *settings;
    const uint32_t *table;
    size_t table_words;
} listed_job;

#include "jobs.h"

#ifdef __AVR__
#include <avr/io.h>

static int send(char character, FILE *stream) {
    (void)stream;
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)character;
    return 0;
}

static FILE uart = FDEV_SETUP_STREAM(send, NULL, _FDEV_SETUP_WRITE);
#endif

static uint32_t add_to_crc(uint32_t crc, const uint8_t *bytes, size_t count) {
    crc = ~crc;
    for (size_t i = 0; i < count; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc & 1 ? (crc >> 1) ^ UINT32_C(0xedb88320) : crc >> 1;
        }
    }
    return ~crc;
}

static uint32_t checksum(const listed_job *listed) {
    const job_method *method = job_methods;
    while (strcmp(method->name, listed->method) != 0) {
        method++;
    }
    static job running;
    job_settings settings;
    memcpy(&settings, listed->settings, sizeof settings);
    if (job_start(&running, method, &settings, listed->table, listed->table_words) != TG_OK) {
        return 0;
    }
    uint32_t crc = 0;
    for (int block = 0; block < BLOCKS; block++) {
        static uint32_t samples[BLOCK];
        if (method->fill(&running, samples, BLOCK) != TG_OK) {
            return 0;
        }
        crc =
            add_to_crc(crc, (const uint8_t *)samples, BLOCK * (method->format == JOB_Q15 ? 2 : 4));
    }
    return crc;
}

int main(void) {
#ifdef __AVR__
    UCSR0B = 1 << TXEN0;
    stdout = &uart;
#endif
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        printf("%s %08lx\n", jobs[i].method, (unsigned long)checksum(&jobs[i]));
    }
    return 0;
}
