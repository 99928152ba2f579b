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

#define FAULT_REPORTS 3 // nobody can ask again for a report that the line damaged

static const job_method *const method_lists[] = {job_methods, bench_methods, NULL};

static board_info board;
static uint32_t table[TABLE_BYTES / sizeof(uint32_t)];

static struct {
    uint32_t baud;
    bool on_trial;
    uint32_t changed_at;
    bool unreadable; // bytes have come since the last intact frame
    uint32_t heard_at;
} line;

// Copies a body that has exactly the size expected.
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

// A new rate is on trial until the host asks for it again, at that rate.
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
    work_forget_job(); // it may have checked the table that is about to change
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
    // Whatever is not more of the same ends the work: its host may be gone.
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
    crc32_init(); // before the board, so that a fault in its start-up can be reported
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
        // With interrupts masked no whole request gets through, so one byte has to be enough.
        work_cancel_timing();
        frame request;
        const bool intact = frame_receive(byte, &request);
        line.unreadable = !intact;
        line.heard_at = board_millis();
        // Replies are never answered: a line that echoes would keep them going for ever.
        if (intact && request.kind < REPLY_DONE) {
            const refusal reason = serve(&request);
            if (reason != ACCEPTED) {
                frame_refuse(request.sequence, reason, 0);
            }
        }
    }
    // Without this, a host at the wrong rate would hear what it hears from a dead board.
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
