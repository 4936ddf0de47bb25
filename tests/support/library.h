/* Which libgc.so.1 a test runs on. */
#pragma once

/* The path of the library under test, from the variable TESTED_LIBRARY. */
const char *tested_library(void);

/* Ends the process if it has loaded any other collector: a run on the wrong one would prove nothing. */
void require_tested_library(void);
