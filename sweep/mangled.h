/* C++ names as PTX spells them (the Itanium ABI's mangling), back in the source's words. */
#pragma once

/* "ns::smooth<float, 8>" for _ZN2ns6smoothIfLi8EEE..., to free(). Template arguments other than
 * numbers and plain types are left as "<...>". A name that is not mangled is copied. */
char *mangled_source_name(const char *symbol);
