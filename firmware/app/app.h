// The firmware's command loop. It serves the requests of the host: the computer at the other end of
// the serial line.
#ifndef APP_H
#define APP_H

// Starts the board, and sends REPLY_BOOTED to the host.
void app_init(void);

// Serves the requests received so far, then does one step of work or sleeps.
void app_poll(void);

#endif
