// Frames on the UART. A frame is the kind of message, a sequence number, the body and a CRC-32, all
// encoded with COBS (see frame.c) and followed by a zero byte.
#ifndef FRAME_H
#define FRAME_H

#include "protocol.h"

#include <stdbool.h>

#define FRAME_MAX_REQUEST_BODY (BLOCK_BYTES + 4u)

typedef struct {
    uint8_t kind;
    uint16_t sequence;
    const uint8_t *body; // valid until the next byte is received
    size_t size;
} frame;

// Takes one received byte. If it completes an intact frame, fills in *received and returns true.
bool frame_receive(uint8_t byte, frame *received);

// Sends a frame in parts: begin, append any number of times, end.
void frame_begin(message_kind, uint16_t sequence);
void frame_append(const void *data, size_t size);
void frame_end(void);

void frame_send(message_kind, uint16_t sequence, const void *body, size_t size);

// Sends REPLY_REFUSED. `detail` is the library's status, where there is one.
void frame_refuse(uint16_t sequence, refusal, int32_t detail);

#endif
