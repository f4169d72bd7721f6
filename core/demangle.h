/* C++ symbols, as PTX and traces spell them, back in the source's words. */
#pragma once

/* The function's name as a launch would write it, to free(): "ns::smooth<float, 8>" for
 * _ZN2ns6smoothIfLi8EEEvPT_. It has no return type, parameters or anonymous namespace, and its
 * numbers have no suffix. A symbol that is not mangled, or that the C++ runtime cannot read (it
 * refuses those over 1,024 characters), is copied. */
char *demangle_name(const char *symbol);
