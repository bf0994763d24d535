/* xxHash for long inputs. */
#pragma once

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

/* Where the library has it, this makes the same calls use the widest vectors of the processor. */
#ifdef HAVE_XXH3_64BITS_DISPATCH
#include <xxh_x86dispatch.h>
#endif
