/* How many threads are worth starting. */
#pragma once

/* The cores that this process may run on, or fewer if its container has a quota. At least 1. */
int cores_available(void);
