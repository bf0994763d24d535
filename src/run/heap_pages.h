/* The C library's heap, set up for a crawl. */
#pragma once

/* Page faults and TLB misses would be a tenth of a short crawl's time. This backs the start of the
 * heap with huge pages, and keeps freed memory for reuse. It reserves addresses, not memory. */
void heap_pages_prepare(void);
