#include "jvm/agent.h"

#include "os/output.h"

#include <pthread.h>
#include <stdio.h>

struct agent agent;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void agent_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void agent_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

void agent_say(const char *format, ...)
{
    char text[1000];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    os_print(OS_STANDARD_ERROR, "lucidgc: %s\n", text);
}
