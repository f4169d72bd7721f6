/* C++ symbols, as PTX and traces spell them, back in the source's words. */
#pragma once

#include "core/text_list.h"

/* The function's name as a launch would write it, to free(): "ns::smooth<float, 8>" for
 * _ZN2ns6smoothIfLi8EEEvPT_. It has no return type, parameters, ABI tags or anonymous
 * namespace, and its numbers have no suffix. A symbol that is not mangled, or that the C++ runtime
 * cannot read (it refuses those over 1,024 characters), is copied. */
char *demangle_name(const char *symbol);

/* The types of its parameters, such as "float const*"; none if it is not mangled. Temporary (see
 * temp.h). */
TextList demangle_parameters(const char *symbol);

/* "smooth" for "ns::smooth<float, 8>", as a temporary string. */
const char *demangled_base(const char *name);

/* How well a name that a user gave stands for a demangled one: 2 if it is the whole name, 1 if it
 * leaves out namespaces or template arguments, and else 0. */
int demangled_closeness(const char *name, const char *wanted);
