/* The evaluator: a stack machine that never recurses in C. */
#ifndef SCHEME_MACHINE_H
#define SCHEME_MACHINE_H

#include "code.h"

/* Runs the code of a top-level form. */
void execute(const struct code *code);

#endif
