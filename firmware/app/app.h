// The command loop.
#ifndef APP_H
#define APP_H

// Starts the board and tells the host so.
void app_init(void);

// Serves the requests received so far, then does one step of work or sleeps.
void app_poll(void);

#endif
