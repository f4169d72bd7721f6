/* Keeps a command from writing over a file that it reads, under any name or through any link.
 *
 * command_run() starts the guard and names the command's operands to it. file_read() names every
 * file that it reads, and file_write() refuses those. So a command needs no code of its own, unless
 * it reads a file that is no operand by other means: it then calls input_guard_add(). */
#pragma once

#include "core/error.h"

/* Outside these two calls, the others do nothing. */
void input_guard_start(void);
void input_guard_stop(void);

/* Passes over what is not a regular file. Any thread may call it. */
void input_guard_add(const char *path);

/* False if `path` is one of the inputs. */
bool input_guard_check(const char *path, Error *error);
