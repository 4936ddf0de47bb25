/* The long-lived heap: a table of chains that all threads check and change, with weak links and finalizers.
 */
#pragma once

#include "chain.h"

void table_init(size_t slot_count, struct random *random);
void table_visit(struct random *random);

/* Checks every slot that no other thread is working on. */
void table_check(void);

void table_finalize(struct node *head);
