// COBS (Consistent Overhead Byte Stuffing) removes all zero bytes from the data, so that a zero on
// the serial line always ends a frame. It splits the data into runs at each zero. Each run is sent
// as one byte that holds its length plus 1, followed by the run itself. A run also ends after 254
// bytes, and then no zero is implied.
#include "frame.h"

#include "board.h"
#include "crc32.h"

#include <string.h>

#define HEADER_BYTES 3u
#define CRC_BYTES 4u
#define FULL_RUN 255u

static struct {
    uint8_t bytes[HEADER_BYTES + FRAME_MAX_REQUEST_BODY + CRC_BYTES];
    size_t size;
    uint8_t left_in_run;
    bool zero_follows;
    bool too_long;
} incoming;

static struct {
    uint8_t run[FULL_RUN]; // run[0] is reserved for the length byte
    uint8_t size;
    uint32_t crc;
} outgoing;

static void store(uint8_t byte) {
    if (incoming.size < sizeof incoming.bytes) {
        incoming.bytes[incoming.size++] = byte;
    } else {
        incoming.too_long = true;
    }
}

static bool unpack(frame *received) {
    if (incoming.too_long || incoming.left_in_run != 0 ||
        incoming.size < HEADER_BYTES + CRC_BYTES) {
        return false;
    }
    const size_t checked = incoming.size - CRC_BYTES;
    uint32_t crc;
    memcpy(&crc, incoming.bytes + checked, CRC_BYTES);
    received->kind = incoming.bytes[0];
    memcpy(&received->sequence, incoming.bytes + 1, sizeof received->sequence);
    received->body = incoming.bytes + HEADER_BYTES;
    received->size = checked - HEADER_BYTES;
    return crc == crc32_update(0, incoming.bytes, checked);
}

bool frame_receive(uint8_t byte, frame *received) {
    if (byte == 0) {
        const bool intact = unpack(received);
        incoming.size = 0;
        incoming.left_in_run = 0;
        incoming.zero_follows = false;
        incoming.too_long = false;
        return intact;
    }
    if (incoming.left_in_run > 0) {
        incoming.left_in_run--;
        store(byte);
    } else {
        if (incoming.zero_follows) {
            store(0);
        }
        incoming.left_in_run = (uint8_t)(byte - 1u);
        incoming.zero_follows = byte != FULL_RUN;
    }
    return false;
}

static void send_run(void) {
    outgoing.run[0] = outgoing.size;
    board_write(outgoing.run, outgoing.size);
    outgoing.size = 1;
}

static void send_delimiter(void) {
    const uint8_t zero = 0;
    board_write(&zero, 1);
}

void frame_begin(message_kind kind, uint16_t sequence) {
    const uint8_t header[HEADER_BYTES] = {(uint8_t)kind, (uint8_t)sequence,
                                          (uint8_t)(sequence >> 8u)};
    // A leading zero separates the frame from any noise before it. Blocks of samples do not need
    // one: the zero that ends the previous block does the same job.
    if (kind != REPLY_SAMPLES) {
        send_delimiter();
    }
    outgoing.size = 1;
    outgoing.crc = 0;
    frame_append(header, sizeof header);
}

void frame_append(const void *data, size_t size) {
    const uint8_t *bytes = data;
    outgoing.crc = crc32_update(outgoing.crc, data, size);
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != 0) {
            outgoing.run[outgoing.size++] = bytes[i];
        }
        if (bytes[i] == 0 || outgoing.size == FULL_RUN) {
            send_run();
        }
    }
}

void frame_end(void) {
    const uint32_t crc = outgoing.crc;
    frame_append(&crc, CRC_BYTES);
    send_run();
    send_delimiter();
}

void frame_send(message_kind kind, uint16_t sequence, const void *body, size_t size) {
    frame_begin(kind, sequence);
    frame_append(body, size);
    frame_end();
}

void frame_refuse(uint16_t sequence, refusal reason, int32_t detail) {
    uint8_t body[8] = {(uint8_t)reason};
    memcpy(body + 4, &detail, sizeof detail);
    frame_send(REPLY_REFUSED, sequence, body, sizeof body);
}
