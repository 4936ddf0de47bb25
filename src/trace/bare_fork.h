/* _Fork and the system call itself run no handlers, so a child may wait for threads of the collector that it
 * does not have. It finds that out when a wait grows long, which costs other processes nothing. */
#pragma once

/* Before the collector starts a thread. Needs the collector lock. */
void bare_fork_watch(void);

/* In the child of a fork whose handlers have run: forgets the collector's threads. */
void bare_fork_rule_out(void);
