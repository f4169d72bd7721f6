/* Our own text is written in OpenCL's terms, and is shown in CUDA's on request.
 *
 * Mark each literal that holds a term, before anything is formatted into it:
 *
 *     temp_format(TERMS("Use work-groups of %s with %s."), size, macros)
 *
 * Only the literal is translated. The mark is in the source and not in the string, so the text of
 * users and drivers can neither be rewritten nor pose as ours. Spell terms in full: work-group,
 * work-item, compute unit, sub-group, local memory, local size, global size, queue, group id.
 *
 * Do not mark what a result stores. Its reasons and warnings may quote a driver or a file's name,
 * so they are shown as they were stored. */
#pragma once

typedef enum {
    VOCABULARY_OPENCL,
    VOCABULARY_CUDA
} Vocabulary;

/* As the command line spells them. Ends in NULL. */
extern const char *const VOCABULARY_NAMES[];

/* Sets this thread's vocabulary, as uselocale() sets its language. Every command starts in
 * OpenCL's, and calls this once it knows what it will print. */
void vocabulary_use(Vocabulary vocabulary);

/* The literal in the thread's vocabulary, as a temporary string (see temp.h). Anything but a
 * literal is a build error, and a printf format is still checked against its arguments. */
#define TERMS(literal) terms_of("" literal)

/* The same for a constant of ours that is reached through a pointer: an entry of a table, a field
 * of a descriptor, a script. Never pass it what may hold another's text. NULL gives NULL. */
const char *terms_of(const char *constant) __attribute__((format_arg(1)));
