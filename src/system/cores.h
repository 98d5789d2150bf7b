/* How many threads are worth starting, and how much memory there is for them. */
#pragma once

/* The cores that this process may run on, or fewer if its container has a quota. At least 1. */
int cores_available(void);

/* The tightest CPU quota, in cores, among the control groups that the file `membership` lists and
 * those above them, in either version of cgroups. LONG_MAX if there is none. */
long cores_in_quota(const char *membership, const char *mount);

/* Likewise, the tightest limit on memory, in bytes. */
long memory_in_quota(const char *membership, const char *mount);
/* This process's own. */
long memory_available(void);
