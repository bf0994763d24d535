#include "web/html/avx2.h"

bool avx2_disabled;
