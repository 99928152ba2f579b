// The messages between host and firmware; docs/protocol.md describes them. Every body is a
// little-endian struct with no padding.
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include "job.h"

#define PROTOCOL_VERSION 1u
#define PROTOCOL_MAGIC "tgauss"

#define BLOCK_BYTES 512u     // the most bytes of samples, table or echo in one message
#define TABLE_BYTES 32768u   // the largest table
#define CALL_SAMPLES 1024u   // the most samples in one timed call
#define QUEUED_READS 32u     // read requests beyond this many are dropped
#define PROGRESS_MS 100u     // long work reports its progress this often
#define UNREADABLE_MS 100u   // bytes that formed no frame are reported after this pause
#define BAUD_TRIAL_MS 1000u  // the time that the host has to confirm a new baud rate
#define METHOD_NAME_BYTES 24 // including the terminating zero

typedef enum {
    REQUEST_IDENTIFY = 1,
    REQUEST_ECHO,
    REQUEST_BAUD,
    REQUEST_CLOCK,
    REQUEST_TABLE,
    REQUEST_START,
    REQUEST_READ,
    REQUEST_CHECKSUM,
    REQUEST_TIME,
    REPLY_DONE = 0x80,
    REPLY_SAMPLES,
    REPLY_PROGRESS,
    REPLY_REFUSED,
    REPLY_BOOTED,
    REPLY_FAULT,
    REPLY_UNREADABLE,
} message_kind;

typedef enum {
    ACCEPTED,
    REFUSED_REQUEST, // unknown kind, wrong length or a value out of range
    REFUSED_METHOD,  // no method of that name
    REFUSED_TABLE,   // the stored table does not have the CRC in the request
    REFUSED_JOB,     // the current job does not have the key in the request
    REFUSED_STATUS,  // the library returned an error
    REFUSED_COUNTER, // the cycle counter does not run
    REFUSED_BAUD,    // the UART cannot run at that baud rate
} refusal;

typedef struct {
    job_settings settings;
    uint32_t key; // a number that the host chooses to identify this job; not 0
    uint32_t table_bytes;
    uint32_t table_crc;
    uint32_t reserved;
    char method[METHOD_NAME_BYTES];
} start_request;

typedef struct {
    uint32_t key;
    uint32_t count;
    uint64_t first;
} read_request;

// Asks for the checksum of `amount` samples, or for the timing of `amount` calls that make
// `call_samples` samples each.
typedef struct {
    uint32_t key;
    uint32_t call_samples;
    uint64_t amount;
} work_request;

// Zero-terminated strings follow this struct: the library's version, the compiler, the board, and
// the name of each method.
typedef struct {
    char magic[6];
    uint16_t protocol;
    uint32_t core_hz;
    uint32_t baud;
    uint32_t table_bytes;
    uint32_t job_key; // 0 after a reset
    uint16_t clock_source;
    uint16_t counter_runs;
} identity_reply;

typedef struct {
    uint64_t total; // all three fields are in cycles
    uint32_t slowest_call;
    uint32_t seeding;
} time_reply;

#endif
