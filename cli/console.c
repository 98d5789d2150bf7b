#include "console.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "commands.h"

enum { BAR_WIDTH = 24, FIRST_DRAW_MS = 300, REDRAW_MS = 100 };

static struct {
    bool wanted;
    int drawn; /* the length of the line that is showing */
    int64_t due_ms;
} progress;

static int64_t milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void erase_progress(void) {
    if (progress.drawn > 0)
        fprintf(stderr, "\r%*s\r", progress.drawn, "");
    progress.drawn = 0;
}

void console_begin_progress(void) {
    progress.wanted = isatty(STDERR_FILENO);
    progress.due_ms = milliseconds_now() + FIRST_DRAW_MS;
}

void console_end_progress(void) {
    erase_progress();
    progress.wanted = false;
}

int console_progress(void *user, const char *stage, double done) {
    (void)user;
    if (!progress.wanted || milliseconds_now() < progress.due_ms)
        return 0;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 0.5 < done * BAR_WIDTH ? '#' : '.';
    progress.drawn = fprintf(stderr, "\r[%s] %3.0f%% %-32s", bar, 100 * done, stage);
    progress.due_ms = milliseconds_now() + REDRAW_MS;
    return 0;
}

void console_warn(const char *warning) {
    erase_progress();
    fprintf(stderr, "astray: warning: %s\n", warning);
}

int console_finish_printing(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_DONE;
    perror("astray: standard output: cannot write");
    return EXIT_FAILED;
}

int console_report(const astray_error *error) {
    erase_progress();
    fprintf(stderr, "astray: %s\n", error->message);
    return error->status == ASTRAY_BAD_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

int console_misuse(const char *format, ...) {
    astray_error error = {.status = ASTRAY_BAD_USAGE};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    /* It may quote an argument, which may be any file's name. */
    for (char *c = error.message; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    return console_report(&error);
}
