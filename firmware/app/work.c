#include "work.h"

#include "board.h"
#include "crc32.h"
#include "cursor.h"
#include "frame.h"
#include "timing.h"

#define STEP_CYCLES (64u * CALL_SAMPLES) // an estimate for a step that is not timed

typedef enum { IDLE, READING, CHECKSUMMING, CHECKSUM_SENT, TIMING } activity;

typedef struct {
    read_request left; // the part that has not been sent yet
    uint16_t sequence;
} queued_read;

static activity doing;
static uint32_t job_key;
static cursor samples;
static uint64_t buffer[CALL_SAMPLES / 2]; // aligned for any format

static struct {
    queued_read entries[QUEUED_READS];
    size_t oldest;
    size_t count;
} reads;

static struct {
    work_request request;
    uint16_t sequence;
    uint64_t done;
    uint32_t crc;
    timing timer;
} task;

// How long the firmware has sent nothing. Cycles are counted as well as milliseconds, because
// millisecond ticks are lost while interrupts are masked.
static struct {
    uint32_t since;
    uint32_t cycles;
    uint32_t cycles_allowed;
} silence;

static size_t at_most(uint64_t wanted, size_t limit) {
    return wanted < limit ? (size_t)wanted : limit;
}

static void restart_silence(void) {
    silence.since = board_millis();
    silence.cycles = 0;
}

static void report_progress(uint16_t sequence, uint64_t done, uint32_t cycles) {
    silence.cycles += cycles;
    if (silence.cycles >= silence.cycles_allowed || board_millis() - silence.since >= PROGRESS_MS) {
        frame_send(REPLY_PROGRESS, sequence, &done, sizeof done);
        restart_silence();
    }
}

// Returns whether the status is TG_OK. If it is not, ends the work and sends the error to the host.
static bool succeeded(uint16_t sequence, tg_status status) {
    if (status != TG_OK) {
        frame_refuse(sequence, REFUSED_STATUS, (int32_t)status);
        doing = IDLE;
    }
    return status == TG_OK;
}

static void step_read(void) {
    queued_read *read = &reads.entries[reads.oldest];
    cursor_approach(&samples, read->left.first);
    const uint64_t gap = read->left.first - samples.now.position;
    if (gap > 0) {
        if (succeeded(read->sequence, cursor_fill(&samples, buffer, at_most(gap, CALL_SAMPLES)))) {
            report_progress(read->sequence, samples.now.position, STEP_CYCLES);
        }
        return;
    }
    const size_t sample_bytes = cursor_sample_bytes(&samples);
    const size_t count = at_most(read->left.count, BLOCK_BYTES / sample_bytes);
    if (!succeeded(read->sequence, cursor_fill(&samples, buffer, count))) {
        return;
    }
    frame_begin(REPLY_SAMPLES, read->sequence);
    frame_append(&read->left.first, sizeof read->left.first);
    frame_append(buffer, count * sample_bytes);
    frame_end();
    restart_silence();

    read->left.first += count;
    read->left.count -= (uint32_t)count;
    if (read->left.count == 0) {
        reads.oldest = (reads.oldest + 1) % QUEUED_READS;
        doing = --reads.count > 0 ? READING : IDLE;
    }
}

static void step_checksum(void) {
    const size_t count = at_most(task.request.amount - task.done, CALL_SAMPLES);
    if (count == 0) {
        frame_send(REPLY_DONE, task.sequence, &task.crc, sizeof task.crc);
        doing = CHECKSUM_SENT;
    } else if (succeeded(task.sequence, cursor_fill(&samples, buffer, count))) {
        task.crc = crc32_update(task.crc, buffer, count * cursor_sample_bytes(&samples));
        task.done += count;
        report_progress(task.sequence, task.done, STEP_CYCLES);
    }
}

static void step_timing(void) {
    if (task.done == task.request.amount) {
        frame_send(REPLY_DONE, task.sequence, &task.timer.cycles, sizeof task.timer.cycles);
        doing = IDLE;
    } else if (succeeded(task.sequence,
                         timing_call(&task.timer, buffer, task.request.call_samples))) {
        report_progress(task.sequence, ++task.done, task.timer.last_call);
    }
}

bool work_step(void) {
    switch (doing) {
    case READING:
        step_read();
        return true;
    case CHECKSUMMING:
        step_checksum();
        return true;
    case TIMING:
        step_timing();
        return true;
    default:
        return false;
    }
}

void work_init(uint32_t core_hz) {
    silence.cycles_allowed = core_hz / (1000u / PROGRESS_MS);
    work_forget_job();
}

tg_status work_start_job(const job_method *method, const start_request *request,
                         const uint32_t *table) {
    const size_t words = request->table_bytes / sizeof *table;
    const tg_status status =
        cursor_start(&samples, method, &request->settings, words > 0 ? table : NULL, words);
    job_key = status == TG_OK ? request->key : 0;
    doing = IDLE;
    return status;
}

void work_forget_job(void) {
    job_key = 0;
    doing = IDLE;
}

uint32_t work_job_key(void) {
    return job_key;
}

void work_cancel(void) {
    doing = IDLE;
}

void work_cancel_timing(void) {
    if (doing == TIMING) {
        doing = IDLE;
    }
}

static bool holds_job(uint32_t key) {
    return key != 0 && key == job_key;
}

refusal work_read(uint16_t sequence, const read_request *request) {
    if (!holds_job(request->key)) {
        return REFUSED_JOB;
    }
    if (request->count == 0) {
        return REFUSED_REQUEST;
    }
    if (doing != READING) {
        doing = READING;
        reads.count = 0;
        restart_silence();
    }
    if (reads.count < QUEUED_READS) {
        reads.entries[(reads.oldest + reads.count++) % QUEUED_READS] =
            (queued_read){*request, sequence};
    }
    return ACCEPTED;
}

static void begin_task(activity kind, uint16_t sequence, const work_request *request) {
    doing = kind;
    task.request = *request;
    task.sequence = sequence;
    task.done = 0;
    task.crc = 0;
    restart_silence();
}

refusal work_checksum(uint16_t sequence, const work_request *request) {
    if (!holds_job(request->key)) {
        return REFUSED_JOB;
    }
    // A repeated request means that a reply was lost. The checksum so far is still valid, so the
    // work continues from there.
    if ((doing == CHECKSUMMING || doing == CHECKSUM_SENT) && sequence == task.sequence &&
        request->amount == task.request.amount) {
        doing = CHECKSUMMING;
    } else {
        begin_task(CHECKSUMMING, sequence, request);
        cursor_approach(&samples, 0);
    }
    return ACCEPTED;
}

refusal work_time(uint16_t sequence, const work_request *request) {
    if (!holds_job(request->key)) {
        return REFUSED_JOB;
    }
    if (request->call_samples > CALL_SAMPLES) {
        return REFUSED_REQUEST;
    }
    if (!timing_counter_runs()) {
        return REFUSED_COUNTER;
    }
    begin_task(TIMING, sequence, request);
    succeeded(sequence, timing_start(&task.timer, samples.method, &samples.origin.state));
    return ACCEPTED;
}
