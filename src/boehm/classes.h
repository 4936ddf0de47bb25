/* Naming Boehm's objects, which have no header. */
#pragma once

void classes_start(void);
