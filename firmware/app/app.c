#include "app.h"

#include "bench_methods.h"
#include "board.h"
#include "crc32.h"
#include "frame.h"
#include "timing.h"
#include "work.h"

#include <string.h>

#ifdef __clang__
#define COMPILER "Clang " __clang_version__
#else
#define COMPILER "GCC " __VERSION__
#endif

// A fault is reported this many times. The board then resets, so the host cannot ask again if a
// report is damaged on the serial line.
#define FAULT_REPORTS 3

static const job_method *const method_lists[] = {job_methods, bench_methods, NULL};

static board_info board;
static uint32_t table[TABLE_BYTES / sizeof(uint32_t)];

static struct {
    uint32_t baud;
    bool on_trial; // the host has not yet confirmed this baud rate
    uint32_t changed_at;
    bool unreadable; // bytes have arrived since the last intact frame
    uint32_t heard_at;
} line;

// Copies the body of a request. Returns false if it does not have exactly the expected size.
static bool parse(const frame *request, void *body, size_t size) {
    if (request->size != size) {
        return false;
    }
    memcpy(body, request->body, size);
    return true;
}

static refusal reply(const frame *request, const void *body, size_t size) {
    frame_send(REPLY_DONE, request->sequence, body, size);
    return ACCEPTED;
}

static void append_text(const char *text) {
    frame_append(text, strlen(text) + 1);
}

static refusal identify(const frame *request) {
    identity_reply identity = {
        .protocol = PROTOCOL_VERSION,
        .core_hz = board.core_hz,
        .baud = line.baud,
        .table_bytes = TABLE_BYTES,
        .job_key = work_job_key(),
        .clock_source = (uint16_t)board.clock_source,
        .counter_runs = timing_counter_runs(),
    };
    memcpy(identity.magic, PROTOCOL_MAGIC, sizeof identity.magic);
    frame_begin(REPLY_DONE, request->sequence);
    frame_append(&identity, sizeof identity);
    append_text(TG_VERSION);
    append_text(COMPILER);
    append_text(board.name);
    for (const job_method *const *list = method_lists; *list; list++) {
        for (const job_method *method = *list; method->name; method++) {
            append_text(method->name);
        }
    }
    frame_end();
    return ACCEPTED;
}

static void set_baud(uint32_t baud) {
    board_set_baud(baud);
    line.baud = baud;
    line.on_trial = baud != BOARD_START_BAUD;
    line.changed_at = board_millis();
}

// The host confirms a new baud rate by repeating this request at the new rate. If it does not do so
// within BAUD_TRIAL_MS, app_poll returns to BOARD_START_BAUD.
static refusal change_baud(const frame *request) {
    uint32_t baud;
    if (!parse(request, &baud, sizeof baud)) {
        return REFUSED_REQUEST;
    }
    if (baud < BOARD_START_BAUD || !board_baud_possible(baud)) {
        return REFUSED_BAUD;
    }
    reply(request, NULL, 0);
    if (baud == line.baud) {
        line.on_trial = false;
    } else {
        set_baud(baud);
    }
    return ACCEPTED;
}

static refusal read_clock(const frame *request) {
    const uint32_t millis = board_millis();
    return reply(request, &millis, sizeof millis);
}

static refusal store_table(const frame *request) {
    uint32_t offset;
    if (request->size < sizeof offset) {
        return REFUSED_REQUEST;
    }
    memcpy(&offset, request->body, sizeof offset);
    const size_t size = request->size - sizeof offset;
    if (offset > sizeof table - size) {
        return REFUSED_REQUEST;
    }
    work_forget_job(); // the job may depend on the table that is about to change
    memcpy((uint8_t *)table + offset, request->body + sizeof offset, size);
    return reply(request, NULL, 0);
}

static const job_method *find_method(const char name[METHOD_NAME_BYTES]) {
    for (const job_method *const *list = method_lists; *list; list++) {
        for (const job_method *method = *list; method->name; method++) {
            if (strncmp(method->name, name, METHOD_NAME_BYTES) == 0) {
                return method;
            }
        }
    }
    return NULL;
}

static refusal start_job(const frame *request) {
    start_request start;
    if (!parse(request, &start, sizeof start) || start.key == 0 ||
        start.table_bytes > sizeof table || start.table_bytes % sizeof *table != 0) {
        return REFUSED_REQUEST;
    }
    const job_method *method = find_method(start.method);
    if (!method) {
        return REFUSED_METHOD;
    }
    if (crc32_update(0, table, start.table_bytes) != start.table_crc) {
        return REFUSED_TABLE;
    }
    const tg_status status = work_start_job(method, &start, table);
    if (status != TG_OK) {
        frame_refuse(request->sequence, REFUSED_STATUS, (int32_t)status);
        return ACCEPTED;
    }
    const uint8_t format = (uint8_t)method->format;
    return reply(request, &format, sizeof format);
}

static refusal serve(const frame *request) {
    read_request read;
    work_request work;
    // Any request other than a read or a checksum cancels the work in progress, because the host
    // that asked for that work may be gone.
    if (request->kind != REQUEST_READ && request->kind != REQUEST_CHECKSUM) {
        work_cancel();
    }
    switch (request->kind) {
    case REQUEST_IDENTIFY:
        return identify(request);
    case REQUEST_ECHO:
        return reply(request, request->body, request->size);
    case REQUEST_BAUD:
        return change_baud(request);
    case REQUEST_CLOCK:
        return read_clock(request);
    case REQUEST_TABLE:
        return store_table(request);
    case REQUEST_START:
        return start_job(request);
    case REQUEST_READ:
        return parse(request, &read, sizeof read) ? work_read(request->sequence, &read)
                                                  : REFUSED_REQUEST;
    case REQUEST_CHECKSUM:
        return parse(request, &work, sizeof work) ? work_checksum(request->sequence, &work)
                                                  : REFUSED_REQUEST;
    case REQUEST_TIME:
        return parse(request, &work, sizeof work) ? work_time(request->sequence, &work)
                                                  : REFUSED_REQUEST;
    default:
        return REFUSED_REQUEST;
    }
}

void app_init(void) {
    crc32_init(); // first, so that a fault during board_init can be reported
    board = board_init();
    line.baud = BOARD_START_BAUD;
    line.on_trial = false;
    line.unreadable = false;
    work_init(board.core_hz);
    frame_send(REPLY_BOOTED, 0, NULL, 0);
}

void app_poll(void) {
    uint8_t byte;
    while (board_read(&byte)) {
        // A timing masks interrupts, so bytes are lost and a whole request cannot arrive. For that
        // reason a single byte cancels a timing.
        work_cancel_timing();
        frame request;
        const bool intact = frame_receive(byte, &request);
        line.unreadable = !intact;
        line.heard_at = board_millis();
        // A reply is never answered. On a line that echoes, that would go on for ever.
        if (intact && request.kind < REPLY_DONE) {
            const refusal reason = serve(&request);
            if (reason != ACCEPTED) {
                frame_refuse(request.sequence, reason, 0);
            }
        }
    }
    // Report bytes that formed no frame. Otherwise a host at the wrong baud rate would get no
    // answer, and could not tell this board from a dead one.
    if (line.unreadable && board_millis() - line.heard_at >= UNREADABLE_MS) {
        line.unreadable = false;
        frame_send(REPLY_UNREADABLE, 0, NULL, 0);
    }
    if (line.on_trial && board_millis() - line.changed_at >= BAUD_TRIAL_MS) {
        set_baud(BOARD_START_BAUD);
    }
    if (!work_step()) {
        board_idle();
    }
}

void app_fault(uint32_t address, uint32_t status) {
    const uint32_t report[2] = {address, status};
    for (int i = 0; i < FAULT_REPORTS; i++) {
        frame_send(REPLY_FAULT, 0, report, sizeof report);
    }
}
